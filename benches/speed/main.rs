//! Times every feature in Chromium and on the command line, beside other tools. `./dev bench` runs it.

#[cfg(not(target_arch = "wasm32"))]
mod cases;
#[cfg(not(target_arch = "wasm32"))]
#[path = "../../tests/browser/driver.rs"]
mod driver;
#[cfg(not(target_arch = "wasm32"))]
#[path = "../../tests/browser/engine.rs"]
mod engine;
#[cfg(not(target_arch = "wasm32"))]
mod memory;
#[cfg(not(target_arch = "wasm32"))]
#[path = "../../tests/browser/page.rs"]
mod page;
#[cfg(not(target_arch = "wasm32"))]
#[path = "../../tests/browser/site.rs"]
mod site;
#[cfg(not(target_arch = "wasm32"))]
mod timing;

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    {
        let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        timing::print_header();
        let wanted =
            |case: &cases::Case| words.is_empty() || words.iter().any(|word| case.name.contains(word.as_str()));
        cases::all().into_iter().filter(wanted).for_each(|case| timing::time(&case));
    }
}
