//! The public commands, flags and files.

use std::process::Command;

use markerlens::example::files;

use crate::SMALL;
use crate::support::Csv;

#[test]
fn the_three_main_commands_write_their_files() {
    let folder = tempfile::tempdir().unwrap();
    files(SMALL).into_iter().for_each(|file| std::fs::write(folder.path().join(file.name), file.text).unwrap());
    let run = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_markerlens"));
        command.current_dir(&folder).args(line.replace("@", "simulated_").split_whitespace()).output().unwrap()
    };
    let data = "--response @ln_ic50.csv --features @mutations.csv --features @expression.csv --samples @samples.csv --drugs @drugs.csv";
    let cases = [
        ("complete --response @ln_ic50.csv --method auto".to_string(), "completed.csv", "sample,Oxarafen,Velorinib"),
        (
            format!("associate {data} --sensitive low --exclude-nearest 2 --preset paper"),
            "associations.csv",
            "drug,feature,n,carriers,effect_uncorrected,p_uncorrected,q_uncorrected,effect,p,q,verdict",
        ),
        (
            format!("combine {data} --sensitive low --drug oxarafen"),
            "rules.csv",
            "rule,size,tp,fp,fn,tn,sensitivity,specificity,p_fisher,p_search,cv_balanced_accuracy",
        ),
    ];
    for (line, file, header) in cases {
        let output = run(&format!("{line} --out results"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let table = Csv::read(&folder.path().join("results").join(file));
        assert!(table.header.join(",").starts_with(header) && !table.rows.is_empty());
    }

    let refused = run(&format!("associate {data} --sensitive low --fdr 3 --out refused"));
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("--fdr"));
    assert!(!folder.path().join("refused").exists());
}

#[test]
fn no_two_flags_of_a_command_collide() {
    markerlens::cli::command().debug_assert();
}
