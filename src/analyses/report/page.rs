//! The report's HTML.

use base64::Engine;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::analyses::Part;
use crate::analyses::project::VERSION;
use crate::analyses::tables::TableView;
use crate::export::{Cell, Html, Row, Tone};
use crate::jobs::{FileRef, Stored, Task, Workspace};
use crate::text::{count, counted};

const HEAD: &str = concat!(
    r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Markerlens report</title>
<style>
"#,
    include_str!("report.css"),
    "</style>\n</head>\n<body>\n"
);

const REFERENCES: [&str; 2] = [
    "Geeleher P, Cox NJ, Huang RS. Cancer biomarker discovery is improved by accounting for variability in general \
     levels of drug sensitivity in pre-clinical models. Genome Biology 2016;17:190. doi:10.1186/s13059-016-1050-9",
    "Masica DL, Karchin R. Collections of simultaneously altered genes as biomarkers of cancer cell drug response. \
     Cancer Research 2013;73(6):1699–1708. doi:10.1158/0008-5472.CAN-12-3122",
];

#[derive(Serialize, Deserialize)]
pub struct WriteReport {
    pub inputs: Vec<InputRow>,
    pub data: Section,
    pub results: Vec<Section>,
}

#[derive(Serialize, Deserialize)]
pub struct InputRow {
    pub name: String,
    pub size: u64,
    pub checksum: String,
    pub description: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub headline: String,
    pub parts: Vec<Excerpt>,
    pub methods: Vec<String>,
}

/// As much of a [`Part`] as the report shows.
#[derive(Serialize, Deserialize)]
pub enum Excerpt {
    Words(Part),
    Figure { title: String, caption: String, svg: String, width: u32 },
    Table(TableView, Stored<Vec<Row>>),
}

impl Task for WriteReport {
    type Output = FileRef;

    fn run(self, workspace: &Workspace) -> Result<FileRef> {
        let mut page = Page { workspace, html: Html::default(), figures: 0, tables: 0 };
        page.html.markup(HEAD).element("h1", "Markerlens report");
        page.html.element(r#"p class="muted""#, &format!("Written by Markerlens {VERSION}."));
        if self.results.len() > 1 {
            page.html.element("h2", "Summary").wrap("dl", |html| {
                self.results.iter().for_each(|one| _ = html.element("dt", &one.title).element("dd", &one.headline));
            });
        }
        self.results.iter().chain([&self.data]).try_for_each(|section| page.section(section))?;
        let mut html = page.html;
        html.element("h3", "Input files");
        self.inputs.iter().for_each(|input| input.write(&mut html));
        html.element("h2", "Methods");
        for section in [&self.data].into_iter().chain(&self.results) {
            paragraphs(html.element("h3", &section.title), &section.methods);
        }
        html.element("h2", "References")
            .wrap("ol", |html| REFERENCES.iter().for_each(|one| _ = html.element("li", one)));
        html.markup("</body>\n</html>\n");
        Ok(workspace.put_file("report.html", html.finish()))
    }
}

fn paragraphs(html: &mut Html, texts: &[String]) {
    texts.iter().filter(|text| !text.is_empty()).for_each(|text| _ = html.element("p", text));
}

impl InputRow {
    fn write(&self, html: &mut Html) {
        html.wrap(r#"div class="input""#, |html| {
            paragraphs(html.element("h4", &self.name), &self.description);
            html.wrap(r#"p class="muted""#, |html| {
                html.text(&format!("{} bytes, SHA-256 ", self.size)).element("code", &self.checksum);
            });
        });
    }
}

struct Page<'a> {
    workspace: &'a Workspace<'a>,
    html: Html,
    /// How many have been numbered.
    figures: usize,
    tables: usize,
}

impl Page<'_> {
    fn section(&mut self, section: &Section) -> Result<()> {
        self.html.element("h2", &section.title).element(r#"p class="headline""#, &section.headline);
        for part in &section.parts {
            match part {
                Excerpt::Words(part) => self.words(part),
                Excerpt::Figure { title, caption, svg, width } => self.figure(title, caption, svg, *width),
                Excerpt::Table(table, rows) => self.table(table, &self.workspace.get(*rows)?),
            }
        }
        Ok(())
    }

    fn words(&mut self, part: &Part) {
        let html = &mut self.html;
        match part {
            Part::Heading(text) => html.element("h3", text),
            Part::Text(text) => html.element("p", text),
            Part::Warning(text) => html.element(r#"p class="warning""#, text),
            Part::Facts(facts) => html.wrap(r#"dl class="facts""#, |html| {
                for (label, value) in facts {
                    html.wrap("div", |html| _ = html.element("dt", label).element("dd", value));
                }
            }),
            Part::Figure(_) | Part::Table(_) | Part::File(..) | Part::Links(_) => html,
        };
    }

    /// As an image, an SVG can neither run a script nor fetch anything, even one from a stranger's project.
    fn figure(&mut self, title: &str, caption: &str, svg: &str, width: u32) {
        self.figures += 1;
        self.html.wrap(if width > 600 { r#"figure class="wide""# } else { "figure" }, |html| {
            html.markup(r#"<img alt=""#).text(title).markup(r#"" src="data:image/svg+xml;base64,"#);
            html.text(&base64::engine::general_purpose::STANDARD.encode(svg)).markup("\">");
            html.wrap("figcaption", |html| {
                html.element("strong", &format!("Figure {}. {title}.", self.figures)).text(caption);
            });
        });
    }

    fn table(&mut self, table: &TableView, rows: &[Row]) {
        self.tables += 1;
        let extent = match rows.len() < table.rows {
            true => format!("The first {} of {} rows of {}.", rows.len(), count(table.rows), table.file_name),
            false => format!("{}.", counted(table.rows, "row")),
        };
        let in_use = |index: usize| rows.is_empty() || rows.iter().any(|row| row.cells[index] != Cell::Empty);
        let shown: Vec<_> = table
            .columns
            .iter()
            .enumerate()
            .filter(|(index, column)| !column.label.is_empty() && in_use(*index))
            .collect();
        let shown = || shown.iter().copied();
        let is_numeric =
            |index: usize| rows.iter().any(|row| matches!(row.cells[index], Cell::Count(_) | Cell::Number(_)));
        self.html.wrap(r#"div class="table""#, |html| {
            html.wrap("table", |html| {
                html.wrap("caption", |html| {
                    html.element("strong", &format!("Table {}. {}.", self.tables, table.title)).text(&extent);
                });
                html.markup("<thead><tr>");
                for (index, column) in shown() {
                    html.element(if is_numeric(index) { r#"th class="number""# } else { "th" }, &column.label);
                }
                html.markup("</tr></thead>");
                for cells in rows.iter().map(|row| &row.cells) {
                    html.wrap("tr", |html| {
                        shown()
                            .for_each(|(index, _)| _ = html.element(cell_tag(&cells[index]), &cells[index].display()));
                    });
                }
            });
            let explained = shown().filter(|(_, column)| !column.help.is_empty());
            let key = explained.map(|(_, column)| format!("{}: {}. ", column.label, column.help.trim_end_matches('.')));
            html.element(r#"p class="key""#, &key.collect::<String>());
        });
    }
}

fn cell_tag(cell: &Cell) -> &'static str {
    match cell {
        Cell::Count(_) | Cell::Number(_) => r#"td class="number""#,
        Cell::Badge(_, Tone::Good | Tone::New) => r#"td class="strong""#,
        Cell::Empty | Cell::Text(_) | Cell::Badge(..) => "td",
    }
}
