//! A form for any list of fields: the primary ones in view, and the rest folded away.

use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;
use web_sys::HtmlDetailsElement;

use super::controls::Binding;
use crate::analyses::Entry;
use crate::settings::{Control, FieldSpec, Settings};

#[component]
pub fn Form(
    specs: Vec<FieldSpec>,
    #[prop(into)] settings: Signal<Settings>,
    /// Takes a flag and its new text.
    set: Callback<(&'static str, String)>,
    /// The analysis that suggests names for these fields.
    #[prop(optional)]
    entry: Option<Entry>,
    /// The words on the fold.
    #[prop(default = "Settings")]
    fold: &'static str,
    #[prop(optional)] unfolded: RwSignal<bool>,
    /// Whether the specs give the values in force, in place of defaults. A blank choice then has still to be made.
    #[prop(optional)]
    in_force: bool,
    /// Follows the primary fields.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    static FIELDS_MADE: AtomicUsize = AtomicUsize::new(0);
    let field = move |spec: FieldSpec| {
        let (flag, default, id) = (spec.flag, spec.text.clone(), FIELDS_MADE.fetch_add(1, Ordering::Relaxed));
        let text = Memo::new(move |_| settings.read().get(flag).map_or_else(|| default.clone(), String::from));
        let control =
            Binding { id, flag, text, set, entry }.control(&spec, if in_force { "Choose…" } else { "Automatic" });
        view! {
            <div class="field" class:broad=matches!(spec.control, Control::Rule | Control::FileText)>
                <label for=format!("field-{id}")>{spec.label}</label>
                {control}
                <small id=format!("help-{id}")>{spec.help}</small>
            </div>
        }
    };
    let (primary, folded): (Vec<_>, Vec<_>) = specs.into_iter().partition(|spec| spec.primary);
    let defaults = StoredValue::new(folded.iter().map(|spec| (spec.flag, spec.text.clone())).collect::<Vec<_>>());
    let changed = Memo::new(move |_| {
        let differs = |(flag, default): &&(&str, String)| {
            settings.read().get(flag).is_some_and(|text| in_force || text != default)
        };
        defaults.read_value().iter().filter(differs).map(|field| field.0).collect::<Vec<_>>()
    });
    let restore = move |_| changed.get().into_iter().for_each(|flag| set.run((flag, String::new())));
    let on_toggle = move |event| unfolded.set(event_target::<HtmlDetailsElement>(&event).open());
    view! {
        <div class="fields primary-fields">{primary.into_iter().map(field).collect_view()} {children.map(|children| children())}</div>
        <details class="fold" hidden=defaults.read_value().is_empty() open=unfolded.get_untracked() on:toggle=on_toggle>
            <summary>{fold} {move || (!changed.read().is_empty()).then(|| format!(" ({} changed)", changed.read().len()))}</summary>
            <div class="fields">{folded.into_iter().map(field).collect_view()}</div>
            <button type="button" class="quiet" hidden=move || changed.read().is_empty() on:click=restore>"Restore defaults"</button>
        </details>
    }
}
