//! The palette. Its hues stay apart under the common kinds of colour blindness.

pub type Colour = (u8, u8, u8);

pub const INK: Colour = (31, 41, 51);
pub const MUTED: Colour = (97, 110, 124);
pub const GREY: Colour = (176, 185, 195);
pub const FAINT: Colour = (232, 236, 240);
pub const WHITE: Colour = (255, 255, 255);
pub const BLUE: Colour = (0, 114, 178);
pub const ORANGE: Colour = (213, 94, 0);
pub const GREEN: Colour = (0, 158, 115);
pub const AMBER: Colour = (230, 159, 0);
pub const PURPLE: Colour = (170, 85, 160);
pub const RED: Colour = (190, 30, 70);
pub const SKY: Colour = (86, 180, 233);

/// What the neutral colours, and the darkest hues, become on a dark page.
pub(super) const DARK: [(Colour, Colour); 7] = [
    (BLUE, (48, 150, 220)),
    (RED, (232, 78, 112)),
    (WHITE, (27, 33, 41)),
    (INK, (230, 234, 239)),
    (MUTED, (162, 174, 187)),
    (GREY, (106, 118, 132)),
    (FAINT, (45, 54, 65)),
];

/// Ten colours for categories, which then repeat.
pub fn category(index: usize) -> Colour {
    colorous::TABLEAU10[index % 10].as_tuple()
}

/// Blue at -1, white at 0, red at 1. NaN is grey.
pub fn diverging(value: f64) -> Colour {
    if value.is_nan() { GREY } else { colorous::RED_BLUE.eval_continuous(0.5 - value / 2.0).as_tuple() }
}
