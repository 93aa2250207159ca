//! The app in a browser, in the steps that a user takes.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part")]

use std::ops::Deref;
use std::path::{Path, PathBuf};

use markerlens::example::{Size, files};

use crate::driver::Browser;
use crate::engine::Engine;
use crate::site::Site;

pub struct Page {
    browser: Browser,
    pub site: Site,
}

impl Deref for Page {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

pub const SMALL: Size =
    Size { samples: 200, drugs: 40, mutated_genes: 30, expressed_genes: 120, copy_number_genes: 16, seed: 9 };

/// Writes a simulated screen into a folder. The response comes first.
pub fn simulate(size: Size, folder: &Path) -> Vec<PathBuf> {
    let write = |file: markerlens::example::ExampleFile| {
        std::fs::write(folder.join(file.name), file.text).unwrap();
        folder.join(file.name)
    };
    files(size).into_iter().map(write).collect()
}

impl Page {
    pub fn open() -> Self {
        Self::open_in(Engine::Chromium, Site::dist())
    }

    pub fn open_in(engine: Engine, folder: PathBuf) -> Self {
        let page = Self { browser: Browser::start(engine), site: Site::serve(folder) };
        page.reopen("");
        page
    }

    /// With a small simulated screen, whose files are in `folder`.
    pub fn with_small_screen(folder: &Path) -> Self {
        let page = Self::open();
        page.load(&simulate(SMALL, folder), "low");
        page
    }

    pub fn with_example() -> Self {
        let page = Self::open();
        page.click("button", "Try the example");
        page.wait_for(".data[data-state=done]");
        page
    }

    /// `suffix` follows the site's address.
    pub fn reopen(&self, suffix: &str) {
        self.visit(&format!("{}{suffix}", self.site.address));
        self.wait_for(".shell");
    }

    /// Chooses files, and says which end is sensitive if the page asks.
    #[track_caller]
    pub fn load(&self, paths: &[PathBuf], sensitive: &str) {
        self.choose_files("input[name=files]", paths);
        self.wait_for(".data:not([data-state=running]) .description");
        if self.script("return $('select[name=sensitive]')?.value") == "" {
            self.click(&format!("select[name=sensitive] option[value={sensitive}]"), "");
            self.wait_for(".data:not([data-state=running]) .description");
        }
        assert_eq!(self.script("return $('.data').dataset.state"), "done", "{:?}", self.texts(".message"));
    }

    pub fn go(&self, command: &str) {
        self.script(&format!("location.hash = '#/{command}'"));
        self.wait_for(&format!(".panel[data-command={command}]"));
    }

    /// Sets a field of the form on show, folded or not.
    pub fn set(&self, flag: &str, text: &str) {
        self.script(&format!(
            "const field = $('[name={flag}]');
             if (field.type === 'checkbox') field.checked = {text:?} === 'true'; else field.value = {text:?};
             field.dispatchEvent(new Event('change', {{ bubbles: true }}));"
        ));
    }

    /// Opens a tab, sets its fields, runs it and returns its headline.
    #[track_caller]
    pub fn run(&self, command: &str, flags: &[(&str, &str)]) -> String {
        self.go(command);
        flags.iter().for_each(|(flag, text)| self.set(flag, text));
        self.script("$('.panel form').requestSubmit()");
        self.headline(".panel")
    }

    /// Waits until the findings within `.panel` or `.detail` are drawn.
    #[track_caller]
    pub fn headline(&self, within: &str) -> String {
        self.wait_until(&format!("$('{within} .outcome:is([data-state=done], [data-state=failed])') && !$('{within} [aria-busy=true]') || $('{within} .error')"));
        assert_eq!(self.texts(&format!("{within} .error")), [""; 0]);
        self.text(&format!("{within} .headline"))
    }

    #[track_caller]
    pub fn fact(&self, label: &str) -> String {
        let find = format!(
            "return $$('.panel .facts dt').find((e) => e.textContent === {label:?}).nextElementSibling.textContent"
        );
        self.script(&find).as_str().unwrap().into()
    }

    pub fn download_table(&self, name: &str) -> Vec<u8> {
        self.click(&format!(".table[data-file='{name}'] button"), "CSV");
        self.take_download(name)
    }
}
