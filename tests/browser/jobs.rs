//! Runs that are cancelled, that break, or that are overtaken by a change.

use markerlens::example::files;

use crate::page::{Page, SMALL};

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
    assert_eq!(page.text(".panel .error"), "False discovery rate: \"many\" is not a number");
}

#[test]
fn fifty_rounds_of_load_run_and_clear_hold_on_to_nothing() {
    let (page, mut used) = (Page::open(), Vec::new());
    let files: Vec<_> = files(SMALL).into_iter().map(|file| (file.name, file.text)).collect();
    page.script(&format!("window.files = {}; window.confirm = () => true", serde_json::json!(files)));
    // All by script, because the driver keeps every element that it has touched.
    for round in 1..=50 {
        page.script(
            "const [chosen, input] = [new DataTransfer(), $('input[name=files]')];
             files.forEach(([name, text]) => chosen.items.add(new File([text], name)));
             input.files = chosen.files;
             input.dispatchEvent(new Event('change', { bubbles: true }));",
        );
        page.wait_for(".data:not([data-state=running]) .description");
        page.set("sensitive", "low");
        page.wait_for(".data[data-state=done]");
        page.run("associate", &[]);
        page.script("location.hash = '#/data'");
        page.wait_for(".data");
        page.script("$$('button').find((button) => button.textContent.includes('Start over')).click()");
        page.wait_for(".welcome");
        if round % 25 == 0 {
            // A chart's picture is a document of its own, which goes only in a collection after that of its image.
            for _ in 0..4 {
                page.devtools("HeapProfiler.collectGarbage", serde_json::json!({}));
                std::thread::sleep(std::time::Duration::from_millis(300));
            }
            let script = "const app = await import($('link[rel=modulepreload]').href); return (await app.default()).memory.buffer.byteLength";
            let nodes = page.devtools("Memory.getDOMCounters", serde_json::json!({}))["nodes"].as_f64().unwrap();
            used.push([page.script(script).as_f64().unwrap(), nodes]);
        }
    }
    println!("bytes of the page's memory and nodes, after 25 and 50 rounds: {used:?}");
    assert!(used[1][0] <= 1.15 * used[0][0] && used[1][1] <= used[0][1]);
}
