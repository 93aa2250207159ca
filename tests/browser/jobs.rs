//! Runs that are cancelled, that break, or that are overtaken by a change.

use crate::page::Page;
use crate::site::Site;

/// Makes the page's next order to a worker go through `sabotage`, which has `this`, `order` and the real `post`.
fn sabotage_next_order(page: &Page, sabotage: &str) {
    page.script(&format!(
        "const post = Worker.prototype.postMessage;
         Worker.prototype.postMessage = function (order) {{ Worker.prototype.postMessage = post; {sabotage} }};"
    ));
}

#[test]
fn a_panic_a_dead_worker_and_a_cancel_each_leave_the_data_and_the_next_run_right() {
    let page = Page::with_example();
    let expected = page.run("associate", &[]);
    page.reopen("?workers=1");
    page.click("button", "Try the example");
    page.wait_for(".data[data-state=done]");
    page.go("associate");

    sabotage_next_order(&page, "post.call(this, 'not an order');");
    page.click("button", "Run");
    assert!(page.text(".panel .error").contains("internal error"));

    sabotage_next_order(&page, "this.terminate(); setTimeout(() => this.dispatchEvent(new ErrorEvent('error')));");
    page.click("button", "Run");
    page.wait_until("$('.panel .error')?.textContent.includes('A worker stopped')");

    // The only worker never answers, like one deep in a long task, so the next run shows that Cancel replaced it.
    sabotage_next_order(&page, "");
    page.click("button", "Run");
    page.click(".progress button", "Cancel");
    assert_eq!(page.text(".outcome .message"), "Cancelled.");

    page.click("button", "Run");
    assert_eq!(page.headline(".panel"), expected);
}

#[test]
fn results_are_marked_when_settings_or_files_change() {
    let page = Page::with_example();
    page.run("associate", &[]);
    page.set("fdr", "0.2");
    page.wait_for(".outcome[data-state=stale]");
    page.set("fdr", "0.05");
    page.wait_for(".outcome[data-state=done]");

    page.set("components", "4");
    page.script("$('.panel form').requestSubmit()");
    page.set("components", "5");
    page.wait_for(".outcome[data-state=stale]");
    page.run("associate", &[]);

    page.click(".rail a", "Data");
    page.click("button[aria-label='Remove simulated_expression.csv']", "");
    page.wait_for(".data[data-state=done]");
    page.go("associate");
    page.wait_for(".outcome[data-state=stale] .table[aria-busy=false] tr[tabindex]");

    page.set("fdr", "many");
    page.click("button", "Run again");
    assert!(page.text(".panel .error").contains("\"many\" is not a number"));
}

#[test]
fn the_code_of_the_page_and_of_its_workers_is_named_by_its_content() {
    let names = std::fs::read_dir(Site::dist()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let code: Vec<String> = names.filter(|name| name.starts_with("worker") || name.starts_with("app")).collect();
    assert_eq!(code.len(), 4);
    for name in code {
        let hash = name.split(['-', '_', '.']).nth(1).unwrap();
        assert!(hash.len() >= 12 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()), "{name}");
    }
}
