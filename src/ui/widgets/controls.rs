//! The control that edits each kind of field.

use leptos::ev::Event;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlInputElement;

use super::NameBox;
use crate::analyses::Entry;
use crate::settings::{Control, FieldSpec, Source};
use crate::ui::state::use_app;
use crate::web::files::listed;

/// Past this, a file is data and not a setting.
const MOST_TEXT_BYTES: f64 = 1e6;

/// One field's text, and the way to change it.
#[derive(Clone, Copy)]
pub struct Binding {
    pub id: usize,
    pub flag: &'static str,
    pub text: Memo<String>,
    pub set: Callback<(&'static str, String)>,
    pub entry: Option<Entry>,
}

impl Binding {
    /// `blank` is the wording of a choice that has not been made.
    pub fn control(self, spec: &FieldSpec, blank: &'static str) -> AnyView {
        let on_change = move |event: Event| self.change(event_target_value(&event));
        let (id, help) = self.ids();
        match spec.control.clone() {
            Control::Toggle => {
                let (checked, toggle) = (move || self.text.read().eq_ignore_ascii_case("true"), move |event| self.change(event_target_checked(&event).to_string()));
                view! { <input type="checkbox" id=id name=self.flag aria-describedby=help prop:checked=checked on:change=toggle /> }.into_any()
            }
            Control::Choice(options) => {
                let blank = spec.text.is_empty().then_some(("", blank));
                let options: Vec<_> = blank.into_iter().chain(options).map(|(value, label)| (value.into(), label.into())).collect();
                self.select(Signal::stored(options))
            }
            Control::OneOf(names) => {
                let blank = spec.text.is_empty().then(|| (String::new(), blank.into()));
                self.select(Signal::stored(blank.into_iter().chain(names.into_iter().map(|name| (name.clone(), name))).collect()))
            }
            Control::Pick(Source::Drug) => {
                let study = use_app().study;
                let drugs = Memo::new(move |_| {
                    let drugs = study.read().as_ref().map(|study| study.main.drugs.clone()).unwrap_or_default();
                    let first = drugs.first().map(|first| (String::new(), format!("Default ({first})")));
                    let mut options: Vec<_> = drugs.into_iter().map(|drug| (drug.clone(), drug)).collect();
                    options.sort_by_cached_key(|option| option.0.to_lowercase());
                    first.into_iter().chain(options).collect()
                });
                self.select(drugs.into())
            }
            Control::Number { .. } | Control::Text => {
                view! { <input type="text" id=id name=self.flag aria-describedby=help autocomplete="off" prop:value=self.text on:change=on_change /> }.into_any()
            }
            Control::Pick(source) => self.suggesting(source, Some(self.text), "", move |name| self.change(name)),
            Control::List(Source::None) => self.text_area(),
            Control::List(source) => self.list(source),
            Control::Rule => self.rule(),
            Control::FileText => self.file(spec.label),
        }
    }

    fn ids(self) -> (String, String) {
        (format!("field-{}", self.id), format!("help-{}", self.id))
    }

    fn change(self, text: String) {
        self.set.run((self.flag, text));
    }

    fn select(self, options: Signal<Vec<(String, String)>>) -> AnyView {
        let (id, help) = self.ids();
        let options = move || {
            let (mut options, text) = (options.get(), self.text.get());
            // A value left from other data must show, or the form would not say what will run.
            if options.iter().all(|option| option.0 != text) {
                options.push((text.clone(), text.clone()));
            }
            let option = |(value, label): (String, String)| view! { <option prop:selected=value == text value=value.clone()>{label}</option> };
            options.into_iter().map(option).collect_view()
        };
        let on_change = move |event| self.change(event_target_value(&event));
        view! { <select id=id name=self.flag aria-describedby=help on:change=on_change>{options}</select> }.into_any()
    }

    fn text_area(self) -> AnyView {
        let ((id, help), on_change) = (self.ids(), move |event| self.change(event_target_value(&event)));
        view! { <textarea id=id name=self.flag aria-describedby=help rows="2" spellcheck="false" prop:value=self.text on:change=on_change /> }.into_any()
    }

    fn suggesting(
        self,
        source: Source,
        value: Option<Memo<String>>,
        prompt: &'static str,
        take: impl Fn(String) + Send + Sync + 'static,
    ) -> AnyView {
        view! { <NameBox id=self.ids().0 flag=self.flag entry=self.entry source value prompt take=Callback::new(take) /> }.into_any()
    }

    fn list(self, source: Source) -> AnyView {
        let without =
            move |name: &str| self.text.read().lines().filter(|line| *line != name).collect::<Vec<_>>().join("\n");
        let chip = move |name: String| {
            let (label, text) = (format!("Remove {name}"), format!("{name} ×"));
            view! { <button type="button" class="chip" aria-label=label on:click=move |_| self.change(without(&name))>{text}</button> }
        };
        let add = move |name: String| self.change(format!("{}\n{name}", without(&name)).trim().into());
        let chips = move || self.text.read().lines().map(String::from).map(chip).collect_view();
        view! { {self.suggesting(source, None, "Add…", add)} <div class="chips">{chips}</div> }.into_any()
    }

    fn rule(self) -> AnyView {
        let append =
            move |word: &str| self.change(format!("{} {word} ", self.text.read_untracked().trim()).trim_start().into());
        let operator =
            move |word: &'static str| view! { <button type="button" on:click=move |_| append(word)>{word}</button> };
        let on_input = move |event| self.change(event_target_value(&event));
        view! {
            <textarea class="rule" name=format!("{}-text", self.flag) aria-label="The rule as text" rows="2" spellcheck="false" prop:value=self.text on:input=on_input />
            <div class="buttons">
                {self.suggesting(Source::Own, None, "Add a feature…", move |name| append(&name))}
                {["OR", "AND", "AND NOT", "NOT", "(", ")"].map(operator)}
                <button type="button" class="quiet" on:click=move |_| self.change(String::new())>"Clear"</button>
            </div>
        }
        .into_any()
    }

    fn file(self, label: &str) -> AnyView {
        let notice = use_app().notice;
        let on_choice = move |event: Event| {
            let Some(file) = listed(event_target::<HtmlInputElement>(&event).files()).pop() else { return };
            if file.size() > MOST_TEXT_BYTES {
                return notice.set(Some(format!(
                    "{} is over 1 MB, too large for this setting. Data goes under Data.",
                    file.name()
                )));
            }
            spawn_local(async move {
                match JsFuture::from(file.text()).await {
                    Ok(text) => drop(self.set.try_run((self.flag, text.as_string().unwrap_or_default()))),
                    Err(thrown) => notice.set(Some(crate::Error::from(thrown).within(file.name()).to_string())),
                }
            });
        };
        view! { {self.text_area()} <input type="file" aria-label=format!("{label}, from a file") on:change=on_choice /> }.into_any()
    }
}
