//! A table of any length: sortable, searchable, and with only the rows in view on the page.

use std::time::Duration;

use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;

use super::rows::{IN_VIEW, Rows};
use super::{StatusView, download_file};
use crate::analyses::tables::TableView;
use crate::charts::text_width;
use crate::export::{Cell, Row, Tone};
use crate::text::{count, counted};
use crate::ui::runner::Runner;
use crate::ui::state::use_app;
use crate::web::files::download;

/// As in the style sheet.
const ROW_HEIGHT: f64 = 32.0;
/// Browsers cap an element's height, so a longer table scrolls by more rows to the pixel.
const MOST_HEIGHT: f64 = 8e6;
/// The room that the style sheet leaves below the rows for a sideways scroll bar.
const SCROLL_BAR: f64 = 12.0;
/// How much wider the table's type is than the charts'.
const TYPE_SCALE: f64 = 1.17;
const TYPING_PAUSE: Duration = Duration::from_millis(120);

/// A column on screen.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    column: usize,
    /// In pixels.
    width: f64,
    numeric: bool,
}

#[component]
pub fn TableWidget(table: TableView) -> impl IntoView {
    let app = use_app();
    let (title, file_name, total) = (table.title.clone(), table.file_name.clone(), table.rows);
    let table = StoredValue::new(table);
    let (rows, scroller) = (Rows::new(app.engine, table), NodeRef::<Div>::new());
    let hidden_rows = move || rows.listed().saturating_sub(IN_VIEW);
    let travel = move || (hidden_rows() as f64 * ROW_HEIGHT).min(MOST_HEIGHT);
    let on_scroll = move |_| {
        let share = scroller.get().map_or(0.0, |scroller| f64::from(scroller.scroll_top()) / travel().max(1.0));
        rows.first.set(((share * hidden_rows() as f64).round() as usize).min(hidden_rows()));
    };
    let scroll_to = move |row: usize| {
        let row = row.min(hidden_rows());
        scroller.get().inspect(|scroller| {
            scroller.set_scroll_top((row as f64 / hidden_rows().max(1) as f64 * travel()).round() as i32)
        });
        rows.first.set(row);
    };
    Effect::new(move || rows.selection.with(|_| untrack(|| scroll_to(0))));
    let seeking = Runner::<Option<usize>>::new(app.engine);
    Effect::new(move || app.router.detail.get().into_iter().for_each(|link| untrack(|| rows.seek(seeking, link))));
    Effect::new(move || {
        if let Some(row) = seeking.result.get().and_then(|row| *row) {
            untrack(|| scroll_to(row.saturating_sub(IN_VIEW / 2)));
        }
    });

    let layout = Memo::new(move |last: Option<&Vec<Layout>>| {
        let fit = |fetched: &[Row]| fit_columns(&table.read_value(), fetched, last);
        rows.with_fetched(fit).unwrap_or_else(|| fit(&[]))
    });
    let width = move || layout.read().iter().map(|column| column.width).sum::<f64>();
    let header = move |place: usize| {
        let index = layout.read_untracked()[place].column;
        let column = table.read_value().columns[index].clone();
        let descending = move || rows.query.read().sort.filter(|sort| sort.0 == index).map(|sort| sort.1);
        let sort = move |_| {
            let next =
                [Some(false), Some(true), None][descending().map_or(0, |descending| 1 + usize::from(descending))];
            rows.query.write().sort = next.map(|descending| (index, descending));
        };
        view! {
            <th
                scope="col"
                class:number=move || layout.read()[place].numeric
                style:width=move || format!("{:.2}%", 100.0 * layout.read()[place].width / width())
                aria-sort=move || descending().map(|descending| if descending { "descending" } else { "ascending" })
            >
                <button title=if column.help.is_empty() { column.label.clone() } else { column.help } on:click=sort>{column.label.clone()}</button>
            </th>
        }
    };
    let shown = Memo::new(move |_| rows.listed().min(IN_VIEW));
    let tally = move || match rows.selection.get() {
        Some(found) if found.listed < found.matching => {
            format!("The first {} of {}", count(found.listed), counted(found.matching, "row"))
        }
        Some(found) if found.matching < total => format!("{} of {}", count(found.matching), counted(total, "row")),
        _ => counted(total, "row"),
    };

    let saving = Runner::<()>::new(app.engine);
    let save = move |_| {
        let (table, workers) = (table.get_value(), app.workers.get_value());
        saving.start(async move |job| {
            let mut pieces = Vec::new();
            table.save(job, |piece| workers.blob(piece).map(|blob| pieces.push(blob))).await?;
            download(&table.file_name, pieces);
            Ok(())
        });
    };
    let save_workbook = move |_| {
        let table = table.get_value();
        saving.start(async move |job| {
            let workbook = table.workbook(job).await?;
            app.notice.set(workbook.note);
            download_file(app, &workbook.file);
            Ok(())
        });
    };
    view! {
        <section class="table" data-file=file_name aria-busy=move || rows.is_busy().to_string()>
            <header>
                <h2>{title.clone()}</h2>
                <small class="tally">{tally}</small>
                {(total > IN_VIEW).then(|| view! { <Search rows table /> })}
                <button class="quiet" aria-label=format!("Download {title} as CSV") on:click=save>"CSV"</button>
                <button class="quiet" aria-label=format!("Download {title} for Excel") on:click=save_workbook>"Excel"</button>
            </header>
            <StatusView activity=saving.activity />
            {move || rows.error().map(|error| view! { <p class="message error" role="alert">{error.to_string()}</p> })}
            <div class="scroller" tabindex="0" role="group" aria-label=title.clone() node_ref=scroller on:scroll=on_scroll>
                <div class="view" style:min-width=move || format!("{:.0}px", width())>
                    <table aria-label=title.clone() aria-rowcount=move || rows.listed() + 1>
                        <thead>
                            <tr aria-rowindex="1">{(0..layout.read_untracked().len()).map(header).collect_view()}</tr>
                        </thead>
                        <tbody>
                            <For each=move || 0..shown.get() key=|place| *place let:place>
                                <TableRow rows place layout />
                            </For>
                        </tbody>
                    </table>
                </div>
                <div style:height=move || format!("{}px", if hidden_rows() > 0 { travel() + SCROLL_BAR } else { 0.0 })></div>
            </div>
        </section>
    }
}

/// Columns only ever widen, so that they hold still while the user scrolls.
fn fit_columns(table: &TableView, rows: &[Row], last: Option<&Vec<Layout>>) -> Vec<Layout> {
    let shown = table.columns.iter().enumerate().filter(|(_, column)| !column.label.is_empty());
    let fit = |(place, (column, about)): (usize, (usize, &crate::export::Column))| {
        let (cells, last) = (rows.iter().map(|row| &row.cells[column]), last.map(|last| last[place]));
        let room = |cell: &Cell| {
            TYPE_SCALE * text_width(&cell.display()) + if matches!(cell, Cell::Badge(..)) { 28.0 } else { 14.0 }
        };
        let width = cells.clone().map(room).fold(TYPE_SCALE * text_width(&about.label) + 26.0, f64::max).min(560.0);
        let numeric = cells.clone().any(|cell| matches!(cell, Cell::Number(_) | Cell::Count(_)));
        let last = last.unwrap_or(Layout { column, width, numeric });
        Layout { column, width: width.max(last.width), numeric: numeric || last.numeric }
    };
    shown.enumerate().map(fit).collect()
}

#[component]
fn Search(rows: Rows, table: StoredValue<TableView>) -> impl IntoView {
    let mut search = debounce(TYPING_PAUSE, move |text: String| {
        rows.query.try_update(|query| query.search = text);
    });
    let shortcut = move |words: String| {
        let words = StoredValue::new(words);
        let active = move || rows.query.read().search.contains(&*words.read_value());
        let toggle = move |_| {
            let (words, others) = (words.get_value(), table.read_value().shortcuts.clone());
            // Two shortcuts of one kind would exclude each other, so only one is on at a time.
            let typed = others.iter().fold(rows.query.get().search, |search, other| search.replace(other, ""));
            let search = format!("{} {}", typed.trim(), if active() { "" } else { &words });
            rows.query.write().search = search.trim().into();
        };
        view! { <button class="chip" aria-pressed=move || active().to_string() on:click=toggle>{words.get_value()}</button> }
    };
    view! {
        {table.get_value().shortcuts.into_iter().map(shortcut).collect_view()}
        <input
            type="search"
            placeholder="Search"
            aria-label=format!("Search {}", table.read_value().title)
            prop:value=move || rows.query.get().search
            on:input=move |event| search(event_target_value(&event))
        />
    }
}

#[component]
fn TableRow(rows: Rows, place: usize, layout: Memo<Vec<Layout>>) -> impl IntoView {
    let app = use_app();
    let row = Memo::new(move |_| rows.row(place));
    let link = Memo::new(move |_| row.read().as_ref().and_then(|row| row.link.clone()));
    let is = move |other: &Option<_>| other.is_some() && *link.read() == *other;
    let follow = move || link.get().into_iter().for_each(|link| app.follow(&link));
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            follow();
        }
    };
    let cells = move || {
        let row = row.get();
        let cell = |column: &Layout| {
            let cell = row.as_ref().map_or(&Cell::Empty, |row| &row.cells[column.column]);
            let badge = if let Cell::Badge(_, tone) = cell { Some(badge(*tone)) } else { None };
            view! { <td class:number=column.numeric title=cell.display()><span class=badge>{cell.display()}</span></td> }
        };
        layout.read().iter().map(cell).collect_view()
    };
    view! {
        <tr
            aria-rowindex=move || rows.first.get() + place + 2
            tabindex=move || link.read().is_some().then_some(0)
            class:selected=move || is(&app.router.detail.read())
            class:pointed=move || is(&app.pointed.read())
            on:click=move |_| follow()
            on:keydown=on_key
            on:pointerenter=move |_| app.pointed.set(link.get())
            on:pointerleave=move |_| app.pointed.set(None)
        >
            {cells}
        </tr>
    }
}

fn badge(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "badge good",
        Tone::New => "badge new",
        Tone::Bad => "badge bad",
        Tone::Caution => "badge caution",
        Tone::Plain => "badge",
    }
}
