//! HTML in which all that is not a literal of this program is escaped.

#[derive(Default)]
pub struct Html(String);

impl Html {
    pub fn markup(&mut self, markup: &'static str) -> &mut Self {
        self.0.push_str(markup);
        self
    }

    /// Safe between tags and within a quoted attribute.
    pub fn text(&mut self, text: &str) -> &mut Self {
        for letter in text.chars() {
            match letter {
                '&' => self.0.push_str("&amp;"),
                '<' => self.0.push_str("&lt;"),
                '>' => self.0.push_str("&gt;"),
                '"' => self.0.push_str("&quot;"),
                '\'' => self.0.push_str("&#39;"),
                _ => self.0.push(letter),
            }
        }
        self
    }

    /// `tag` may carry attributes.
    pub fn wrap(&mut self, tag: &'static str, fill: impl FnOnce(&mut Self)) -> &mut Self {
        fill(self.markup("<").markup(tag).markup(">"));
        self.markup("</").markup(tag.split(' ').next().unwrap_or(tag)).markup(">\n")
    }

    pub fn element(&mut self, tag: &'static str, text: &str) -> &mut Self {
        self.wrap(tag, |html| _ = html.text(text))
    }

    pub fn finish(self) -> String {
        self.0
    }
}
