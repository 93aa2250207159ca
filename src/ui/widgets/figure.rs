//! A chart, with its tooltips, selection, zoom, handles and downloads.
//!
//! The SVG is shown as an image, so nothing in it can run, and thousands of points cost the page no elements.

use std::sync::Arc;

use leptos::ev::PointerEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::analyses::Figure;
use crate::analyses::zoom::ZoomIn;
use crate::charts::{Area, Handle, Picture, Spot};
use crate::ui::runner::Runner;
use crate::ui::state::use_app;
use crate::web::files::{BlobAddress, download, rasterise, text_blob};

/// About 380 dots an inch at the size on screen.
const PNG_SCALE: u32 = 4;
/// A press that moves fewer pixels than this is a click.
const CLICK: f64 = 6.0;

type Place = (f64, f64);

#[derive(Clone, PartialEq)]
struct Drag {
    from: Place,
    to: Place,
    handle: Option<Handle>,
}

impl Drag {
    fn area(&self) -> Area {
        let (from, to) = (self.from, self.to);
        match &self.handle {
            Some(handle) => {
                let x = to.0.clamp(handle.area.left, handle.area.right);
                Area { left: x, right: x, ..handle.area }
            }
            None => Area {
                left: from.0.min(to.0),
                top: from.1.min(to.1),
                right: from.0.max(to.0),
                bottom: from.1.max(to.1),
            },
        }
    }

    fn is_click(&self) -> bool {
        (self.to.0 - self.from.0).hypot(self.to.1 - self.from.1) < CLICK
    }
}

#[component]
pub fn FigureView(figure: Figure) -> impl IntoView {
    let app = use_app();
    let Figure { file_name, title, caption, picture: whole } = figure;
    let (width, height, zoomable) = (whole.width, whole.height, whole.zoom.is_some());
    let (whole, zoomed) = (Arc::new(whole), Runner::<Picture>::new(app.engine));
    let picture = Signal::derive(move || zoomed.result.get().unwrap_or_else(|| whole.clone()));
    let address = StoredValue::new(None);
    let source = move || {
        let picture = picture.get();
        let new = if app.theme.is_dark() {
            BlobAddress::of_svg(&picture.dark_svg())
        } else {
            BlobAddress::of_svg(&picture.svg)
        };
        address.write_value().insert(new).as_str().to_string()
    };

    let (frame, hovered, drag) = (NodeRef::<Div>::new(), RwSignal::new(None::<Spot>), RwSignal::new(None::<Drag>));
    let place = move |event: &PointerEvent| -> Place {
        let Some(shown) = frame.get_untracked().map(|frame| frame.get_bounding_client_rect()) else {
            return (0.0, 0.0);
        };
        let scale = f64::from(width) / shown.width();
        ((f64::from(event.client_x()) - shown.left()) * scale, (f64::from(event.client_y()) - shown.top()) * scale)
    };
    let hover = move |spot: Option<Spot>| {
        if *hovered.read_untracked() != spot {
            app.pointed.set(spot.as_ref().and_then(|spot| spot.link.clone()));
            hovered.set(spot);
        }
    };
    let on_press = move |event: PointerEvent| {
        if event.button() == 0 {
            let from = place(&event);
            let _ = frame.get_untracked().map(|frame| frame.set_pointer_capture(event.pointer_id()));
            drag.set(Some(Drag { from, to: from, handle: picture.get_untracked().handle_at(from.0).cloned() }));
        }
    };
    let on_move = move |event: PointerEvent| {
        let to = place(&event);
        drag.maybe_update(|drag| drag.as_mut().map(|drag| drag.to = to).is_some());
        hover(
            picture
                .get_untracked()
                .spot_at(to.0, to.1)
                .filter(|_| drag.read_untracked().as_ref().is_none_or(Drag::is_click)),
        );
    };
    let on_release = move |_| {
        let (Some(ended), picture) = (drag.write().take(), picture.get_untracked()) else { return };
        let area = ended.area();
        if ended.is_click() {
            let spot = picture.spot_at(ended.to.0, ended.to.1);
            hover(spot.clone());
            spot.and_then(|spot| spot.link).inspect(|link| app.follow(link));
        } else if let Some(handle) = ended.handle {
            app.settings.update(|settings| settings.set(&handle.flag, &handle.text_at(area.left)));
        } else if let Some(zoom) = picture.zoom.clone() {
            zoomed.start(async move |job| job.value(ZoomIn(*zoom, area)).await);
        }
    };

    let overlay = move |class: &'static str, area: Area, text: Option<String>| {
        let share = |pixels: f64, whole: u32| format!("{:.3}%", 100.0 * pixels / f64::from(whole));
        view! {
            <div
                class=class
                class:leftward={area.left > f64::from(width) / 2.0}
                style:left=share(area.left, width)
                style:top=share(area.top, height)
                style:width=share(area.right - area.left, width)
                style:height=share(area.bottom - area.top, height)
            >
                {text.map(|text| view! { <span>{text}</span> })}
            </div>
        }
    };
    let ring = |spot: &Spot| if spot.area.left == spot.area.right { "mark ring" } else { "mark" };
    let selected = move || {
        let (picture, links) = (picture.get(), [app.pointed.get(), app.router.detail.get()]);
        let spots = links
            .iter()
            .filter(|link| link.is_some())
            .filter_map(|link| picture.spots.iter().find(|spot| spot.link == *link));
        spots.map(|spot| overlay(ring(spot), spot.area, None)).collect_view()
    };
    let grips = move || {
        let grip = |handle: &Handle| {
            overlay("grip", Area { left: handle.x(), right: handle.x(), ..handle.area }, Some(handle.label.clone()))
        };
        picture.get().handles.iter().map(grip).collect_view()
    };
    let dragged = move || {
        let drag = drag.get().filter(|drag| !drag.is_click() && (zoomable || drag.handle.is_some()))?;
        Some(overlay("mark box", drag.area(), drag.handle.as_ref().map(|handle| handle.text_at(drag.area().left))))
    };

    let file_name = StoredValue::new(file_name);
    let save_svg =
        move |_| download(&file_name.read_value(), [text_blob(&picture.get_untracked().svg, "image/svg+xml")]);
    let save_png = move |_| {
        let (picture, name) = (picture.get_untracked(), file_name.read_value().replace(".svg", ".png"));
        spawn_local(async move {
            match rasterise(&picture.svg, (width * PNG_SCALE, height * PNG_SCALE)).await {
                Ok(png) => download(&name, [png]),
                Err(error) => app.notice.set(Some(error.to_string())),
            }
        });
    };
    view! {
        <figure class:wide={width > 600} data-file=file_name.get_value()>
            <header>
                <h2>{title.clone()}</h2>
                <button class="quiet" hidden=move || zoomed.result.read().is_none() on:click=move |_| zoomed.clear()>"Zoom out"</button>
                <button class="quiet" aria-label=format!("Download {title} as SVG") on:click=save_svg>"SVG"</button>
                <button class="quiet" aria-label=format!("Download {title} as PNG") on:click=save_png>"PNG"</button>
            </header>
            <div
                class="picture"
                class:zoomable=zoomable
                class:linked=move || hovered.read().as_ref().is_some_and(|spot| spot.link.is_some())
                style:max-width=format!("{}px", width * 5 / 4)
                node_ref=frame
                on:pointerdown=on_press
                on:pointermove=on_move
                on:pointerup=on_release
                on:pointercancel=move |_| drag.set(None)
                on:pointerleave=move |_| hover(None)
            >
                <img src=source alt=title.clone() width=width height=height draggable="false" />
                {grips}
                {selected}
                {move || hovered.get().map(|spot| overlay(ring(&spot), spot.area, Some(spot.label)))}
                {dragged}
            </div>
            <figcaption>{caption} {zoomable.then(|| view! { <span class="hint">" Drag to zoom."</span> })}</figcaption>
        </figure>
    }
}
