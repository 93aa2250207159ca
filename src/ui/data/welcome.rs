//! The empty page.

use leptos::prelude::*;

use super::adding::DropZone;
use super::hosted::HostedExamples;
use crate::analyses::example::{ZipExample, example_inputs};
use crate::ui::keeping::KeptWorks;
use crate::ui::route::Page;
use crate::ui::state::{App, use_app};
use crate::ui::widgets::{StatusView, download_file};

pub fn load_example(app: App) {
    app.adding.start(async move |job| {
        let example = example_inputs(job).await?;
        app.edit_inputs(|inputs| *inputs = example);
        Ok(())
    });
}

#[component]
pub fn Welcome() -> impl IntoView {
    let app = use_app();
    let download =
        move |_| app.adding.start(async move |job| job.value(ZipExample).await.map(|file| download_file(app, &file)));
    view! {
        <section class="welcome">
            <h1>"Find biomarkers of drug response"</h1>
            <p class="lead">
                "Bring a drug screen and genomic data. Markerlens fills the gaps, corrects associations for general drug \
                 sensitivity, and searches for combinations of alterations. It all runs in this tab: nothing is uploaded."
            </p>
            <DropZone second=false />
            <StatusView activity=app.adding.activity />
            <div class="examples">
                <button class="primary" on:click=move |_| load_example(app)>"Try the example"</button>
                <span>
                    "A simulated screen of 600 lines and 100 drugs, with invented names. Take the "
                    <a href=Page::Lesson(1).address()>"tutorial"</a> " on it, or "
                    <button class="link" on:click=download>"download its files"</button> " as templates."
                </span>
                <HostedExamples />
            </div>
            <KeptWorks />
            <h2>"What to bring"</h2>
            <dl class="needs">
                <div>
                    <dt>"Drug response"</dt>
                    <dd>"IC50, AUC or the like for each sample and drug, as a matrix or a long table. Gaps are fine."</dd>
                </div>
                <div>
                    <dt>"Features"</dt>
                    <dd>"Mutations, expression or copy number, as you saved them or as GDSC, DepMap and cBioPortal give them."</dd>
                </div>
                <div>
                    <dt>"If you have them"</dt>
                    <dd>"A sample table with tissues, a drug table with targets and mechanisms, and gene sets."</dd>
                </div>
            </dl>
        </section>
    }
}
