//! Timing one case, and printing its rows of a Markdown table.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use markerlens::stats::random::generator;
use markerlens::text::{count, number};
use rand::RngExt;

use crate::cases::{Case, Data, Peer, Step, Target, size};
use crate::memory::MemoryWatch;
use crate::page::{Page, simulate};

const SHARED: &str = env!("MARKERLENS_SHARED");
const TABLE: &str = ".panel .table[data-file='associations.csv']";

pub fn print_header() {
    println!(
        "| Input | Job | Browser, s | Command line, s | Other tool, s | Target in the browser | Longest freeze, ms | Peak, MB |"
    );
    println!("|---|---|--:|--:|--:|---|--:|--:|");
}

struct Bench<'a> {
    case: &'a Case,
    /// Each with its flag.
    files: Vec<(&'static str, PathBuf)>,
    folder: &'a Path,
    page: Page,
    memory: MemoryWatch,
}

pub fn time(case: &Case) {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<(&str, PathBuf)> = match case.data {
        Data::Real(_) if !cfg!(shared_data) => return println!("| {} | skipped: needs ../shared |", case.name),
        Data::Real(files) => {
            files.iter().map(|&(flag, path)| (flag, Path::new(SHARED).join("data").join(path))).collect()
        }
        Data::DepMap => {
            let response = simulate(size(1_700, 12, 7, 0), folder.path()).remove(0);
            vec![("response", response), ("features", write_depmap_matrix(folder.path()))]
        }
        Data::Simulated(size) => {
            simulate(size, folder.path()).into_iter().map(|path| (flag_for(&path), path)).collect()
        }
    };
    let page = Page::open();
    page.reopen(&format!("?workers={}", case.workers));
    // A user takes longer than this to find their files, and meanwhile the workers start.
    std::thread::sleep(std::time::Duration::from_secs(1));
    page.script(
        "new PerformanceObserver((list) => list.getEntries().forEach((task) => {
           window.freeze = Math.max(window.freeze ?? 0, task.duration);
         })).observe({ type: 'longtask' })",
    );
    let bench = Bench { case, files, folder: folder.path(), memory: MemoryWatch::start(page.driver.id()), page };
    bench.load();
    for step in &case.steps {
        match *step {
            Step::Run(line, peer, target) => bench.run(line, peer, target),
            Step::Explore => bench.explore(),
            Step::Keep => bench.keep(),
            Step::Glimpse(line, most) => bench.glimpse(line, most),
        }
    }
}

fn write_depmap_matrix(folder: &Path) -> PathBuf {
    let (path, mut random) = (folder.join("expression.csv"), generator(2027, "expression", 0));
    let mut text: String = (1..=19_000).map(|gene| format!(",G{gene} ({gene})")).collect();
    for sample in 1..=1_700 {
        text += &format!("\nSIM-{sample:03}");
        (0..19_000).for_each(|_| text += &format!(",{:.13}", 9.0 * random.random::<f64>()));
    }
    std::fs::write(&path, text).unwrap();
    path
}

fn flag_for(simulated: &Path) -> &'static str {
    let kinds = [("ic50", "response"), ("samples", "samples"), ("drugs", "drugs"), ("gene_sets", "gene-sets")];
    let name = simulated.file_name().unwrap().to_string_lossy();
    kinds.into_iter().find(|kind| name.contains(kind.0)).map_or("features", |kind| kind.1)
}

/// Runs a program, and returns the number before " s" on the last line that has `marker`.
fn reported_seconds(command: &mut Command, marker: &str) -> f64 {
    // Settings that pin OpenBLAS to an old processor would handicap the other tools.
    let output = command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE").output().unwrap();
    let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    assert!(output.status.success(), "{said}");
    let line = said.lines().rfind(|line| line.contains(marker)).unwrap();
    line.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

impl Bench<'_> {
    fn row(&self, job: &str, seconds: [f64; 3], target: &str) {
        let [browser, native, peer] =
            seconds.map(|seconds| if seconds.is_nan() { String::new() } else { number(seconds) });
        let freeze =
            self.page.script("const most = window.freeze; window.freeze = 0; return most").as_f64().unwrap_or(0.0);
        let freeze = if freeze > 0.0 { format!("{freeze:.0}") } else { "< 50".into() };
        let peak = count(self.memory.peak_megabytes() as usize);
        println!("| {} | {job} | {browser} | {native} | {peer} | {target} | {freeze} | {peak} |", self.case.name);
    }

    /// From `action` until a frame has been painted with `done` true and nothing left to draw.
    fn until_painted(&self, action: &str, done: &str) -> f64 {
        let script = format!(
            "const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
             const drawn = () => !$('[aria-busy=true]') && $$('figure img').every((image) => image.complete);
             const began = performance.now();
             {action};
             do await new Promise((resolve) => setTimeout(resolve, 10)); while (!({done}) || !drawn());
             await frame();
             return (performance.now() - began) / 1000;"
        );
        self.page.script(&script).as_f64().unwrap()
    }

    fn command_line(&self, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_markerlens"));
        command.args(words).args(["--sensitive", self.case.sensitive, "--workers", &self.case.workers.to_string()]);
        self.files.iter().for_each(|(flag, path)| _ = command.arg(format!("--{flag}")).arg(path));
        command
    }

    fn load(&self) {
        let paths: Vec<PathBuf> = self.files.iter().map(|file| file.1.clone()).collect();
        let began = Instant::now();
        self.page.load(&paths, self.case.sensitive);
        let (browser, began) = (began.elapsed().as_secs_f64(), Instant::now());
        assert!(self.command_line(&["inspect"]).output().unwrap().status.success());
        let megabytes = paths.iter().map(|path| path.metadata().unwrap().len()).sum::<u64>() as f64 / 1e6;
        let rate = format!("100 MB/s: {}", verdict(megabytes / browser, megabytes / browser >= 100.0));
        let job = format!("load {} MB", number(megabytes));
        self.row(
            &job,
            [browser, began.elapsed().as_secs_f64(), f64::NAN],
            if matches!(self.case.data, Data::DepMap) { &rate } else { "" },
        );
    }

    /// Opens the command's tab, and leaves only these flags set.
    fn fill_in<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let words: Vec<&str> = line.split(' ').collect();
        self.page.go(words[0]);
        self.page.script("$$('.panel .fold > button:not([hidden])').forEach((restore) => restore.click())");
        words[1..].chunks(2).for_each(|flag| self.page.set(&flag[0][2..], flag[1]));
        words
    }

    fn glimpse(&self, line: &str, most: f64) {
        self.fill_in(line);
        let seconds = self.until_painted("$('.panel form').requestSubmit()", "$('.panel .headline')");
        self.row(&format!("`{line}`, first findings"), [seconds, f64::NAN, f64::NAN], &within(seconds, most));
        let seconds = self.until_painted("$('.progress button').click()", "!$('.progress')");
        self.row("cancel", [seconds, f64::NAN, f64::NAN], &within(seconds, 0.2));
    }

    fn keep(&self) {
        self.page.click(".rail a", "Report");
        self.download("write the report", "button", "Download the report", "report.html");
        let path = self.folder.join("study.markerlens");
        std::fs::write(&path, self.download("save the project", "button", "Save the project", "study.markerlens"))
            .unwrap();
        let began = Instant::now();
        self.page.choose_files("input[name=project]", &[path]);
        self.page.wait_until("!$('.progress') && $('.rail li:first-child [data-progress=done]')");
        self.row("open the project", [began.elapsed().as_secs_f64(), f64::NAN, f64::NAN], "");
    }

    fn download(&self, job: &str, selector: &str, words: &str, file: &str) -> Vec<u8> {
        let began = Instant::now();
        self.page.click(selector, words);
        let bytes = self.page.take_download(file);
        let job = format!("{job}, {} MB", number(bytes.len() as f64 / 1e6));
        self.row(&job, [began.elapsed().as_secs_f64(), f64::NAN, f64::NAN], "");
        bytes
    }

    fn run(&self, line: &str, peer: Option<Peer>, target: Target) {
        let words = self.fill_in(line);
        let browser = self.until_painted(
            "$('.panel form').requestSubmit()",
            "$('.panel .outcome:is([data-state=done], [data-state=failed])')",
        );
        self.page.headline(".panel");
        let native =
            reported_seconds(self.command_line(&words).arg("--out").arg(self.folder.join("out")), "Computed in");
        let peer = peer.map_or(f64::NAN, |peer| self.time_peer(peer));
        let target = match target {
            Target::None => String::new(),
            Target::Seconds(most) => within(browser, most),
            Target::TimesFaster(times) => {
                format!("{times} × as fast: {}", verdict(peer / browser, peer / browser >= times))
            }
            Target::MillionRulesASecond(least) => {
                let rules: f64 = self.page.fact("Rules scored").replace(',', "").parse().unwrap();
                let rate = rules / 1e6 / browser / self.case.workers as f64;
                format!("{least} million rules a second per worker: {}", verdict(rate, rate >= least))
            }
        };
        self.row(&format!("`{line}`"), [browser, native, peer], &target);
    }

    fn time_peer(&self, peer: Peer) -> f64 {
        let mut python = Command::new("python");
        match peer {
            Peer::NumPy(job) => {
                python.arg(Path::new(SHARED).join("baseline/numpy_baseline.py")).arg(job).arg("--out").arg(self.folder);
                self.files.iter().for_each(|(flag, path)| _ = python.arg(format!("--{flag}")).arg(path));
                reported_seconds(&mut python, "compute:")
            }
            Peer::GseaPy => {
                reported_seconds(python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/gsea_baseline.py")), "")
            }
        }
    }

    fn explore(&self) {
        let part = |selector: &str| format!("$({:?})", format!("{TABLE} {selector}"));
        let search = format!(
            "const box = {}; box.value = 'ib'; box.dispatchEvent(new Event('input', {{ bubbles: true }}))",
            part("input")
        );
        let steps = [
            ("sort by effect", format!("{}.click()", part("th:nth-child(7) button")), part("th[aria-sort]")),
            (
                "scroll to the end",
                format!("{}.scrollTop = 1e9", part(".scroller")),
                part("tr:not([aria-rowindex='13'])[tabindex]:last-child"),
            ),
            ("search", search, format!("/^[\\d,]+ of/.test({}.textContent)", part(".tally"))),
            ("open a hit", format!("{}.click()", part("tbody tr")), "$('.detail [data-state=done]')".into()),
        ];
        for (job, action, done) in steps {
            self.row(job, [self.until_painted(&action, &done), f64::NAN, f64::NAN], "");
        }
        self.download("save as CSV", &format!("{TABLE} button"), "CSV", "associations.csv");
        self.download("save for Excel", &format!("{TABLE} button"), "Excel", "associations.xlsx");
    }
}

fn within(seconds: f64, most: f64) -> String {
    format!("{most} s: {}", if seconds <= most { "met" } else { "**missed**" })
}

fn verdict(reached: f64, met: bool) -> String {
    format!("{}, {}", number(reached), if met { "met" } else { "**missed**" })
}
