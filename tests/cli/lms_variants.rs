//! The less common shapes of a download and its roster. Nobody is matched on a guess.

use crate::classroom::*;
use crate::support::{Desk, Ran, zip};

const MOODLE_COLUMNS: &str =
    "Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade)";
const CANVAS: &str = "Student,ID,Section,double (7)\nPoints Possible,,,100\n\
                      \"Lin, Ada\",4104,A,\n\"Tan, Bo\",4105,A,\n\"Roy, Cy\",101,A,\n";

fn graded(entries: &[(&str, Vec<u8>)], roster: &str, flags: &str) -> (Desk, Ran) {
    let desk = classroom();
    desk.write("download.zip", zip(entries)).write("roster.csv", roster);
    let ran = desk.run(&format!("grade double download.zip --out out --roster roster.csv {flags}"));
    (desk, ran)
}

/// The first cell and the mark of each student in an import file.
fn imported(desk: &Desk, lms: &str, column: &str) -> Vec<String> {
    let text = desk.read(&format!("out/import-{lms}.csv"));
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let column = table.headers().unwrap().iter().position(|it| it == column).unwrap();
    let rows =
        table.records().map(Result::unwrap).filter(|row| !row[0].contains("Points Possible"));
    rows.map(|row| format!("{}: {}", &row[0], &row[column])).collect()
}

#[test]
fn a_moodle_groups_id_is_no_participants_in_any_language() {
    let row = |id, name, group| {
        format!(
            "Participant{id},{name},u{id}@example.edu,Remis,{group},,\"100,00\",Oui,\"lundi 9 février 2026, 21:14\",-\n"
        )
    };
    let roster = [
        "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Note,Note maximale,\
         La note peut être modifiée,Dernière modification (travail remis),Dernière modification (note)\n".to_owned(),
        row(12, "Ada Lin", "Équipe B"),
        row(13, "Bo Tan", "Équipe A"),
        row(14, "Cy Roy", "Équipe B"),
    ];
    let entries = [
        ("Équipe A_12_assignsubmission_file/main.c", worth(100)),
        ("Équipe B_13_assignsubmission_file/main.c", worth(25)),
    ];
    let (desk, ran) = graded(&entries, &roster.concat(), "");
    ran.exits(0).says("take a group's id in feedback.zip for a participant's");
    assert_eq!(
        imported(&desk, "moodle", "Note"),
        ["Participant12: 25", "Participant13: 100", "Participant14: 25"]
    );
}

#[test]
fn groups_whose_names_differ_only_in_punctuation_are_two_groups() {
    let roster = format!(
        "Identifier,Full name,Status,Group,{MOODLE_COLUMNS}\n\
         Participant 1,Ada Lin,Submitted for grading,Lab 1-12,,100.00,Yes,-,-\n\
         Participant 2,Bo Tan,No submission,Lab 11-2,,100.00,Yes,-,-\n"
    );
    let (desk, _) =
        graded(&[("Lab 1-12_31_assignsubmission_file/main.c", worth(100))], &roster, "");
    assert_marks(&desk, &[("Lab 1-12-31", "100"), ("Bo Tan-2", "missing")]);
    assert_eq!(imported(&desk, "moodle", "Grade"), ["Participant 1: 100"]);
}

#[test]
fn moodles_extensions_and_overrides_count_and_a_draft_is_flagged() {
    let (until, late) =
        ("Friday, 13 February 2026, 11:59 PM", "Thursday, 12 February 2026, 9:14 PM");
    let roster = format!(
        "Identifier,Full name,Status,Due date,{MOODLE_COLUMNS}\n\
         Participant 1,Ada,\"Submitted for grading - Extension granted until: {until} - \",,,100.00,Yes,\"{late}\",-\n\
         Participant 2,Bo,Submitted for grading,\"{until}\",,100.00,Yes,\"{late}\",-\n\
         Participant 3,Cy,Submitted for grading,,,100.00,Yes,\"{late}\",-\n\
         Participant 4,Di,Draft (not submitted),,,100.00,Yes,\"Monday, 9 February 2026, 9:14 PM\",-\n"
    );
    let names =
        ["Ada_1", "Bo_2", "Cy_3", "Di_4"].map(|it| format!("{it}_assignsubmission_file/main.c"));
    let entries = Vec::from_iter(names.iter().map(|name| (name.as_str(), worth(100))));
    let (desk, _) = graded(&entries, &roster, "--due '2026-02-09 23:59' --late-penalty 10");
    assert_marks(&desk, &[("Ada-1", "100"), ("Bo-2", "100"), ("Cy-3", "70"), ("Di-4", "100")]);
    assert_tells(&desk, "Di-4", "review", "draft");
}

#[test]
fn a_moodle_worksheet_in_another_script_is_read_and_the_order_of_imports_is_told() {
    let roster = "Αναγνωριστικό,Ονοματεπώνυμο,Email,Κατάσταση,Βαθμός,Μέγιστος βαθμός,Αλλαγή,Υποβολή,Βαθμολόγηση\n\
                  Συμμετέχων 7,Ada Lin,a@example.edu,Υποβλήθηκε,,\"20,00\",Ναι,\"Δευτέρα, 9 Φεβρουαρίου 2026, 9:14 μμ\",-\n\
                  Συμμετέχων 8,Bo Tan,b@example.edu,Υποβλήθηκε,,\"20,00\",Ναι,\"Δευτέρα, 9 Φεβρουαρίου 2026, 9:15 μμ\",-\n";
    let entries = [
        ("Ada Lin_7_assignsubmission_file/main.c", worth(75)),
        ("Bo Tan_8_assignsubmission_file/main.c", worth(0)),
    ];
    let (desk, ran) = graded(&entries, roster, "");
    ran.exits(0)
        .says("import the marks first")
        .says("skip a 0 when they import, so check these: Bo Tan-8");
    assert_eq!(imported(&desk, "moodle", "Βαθμός"), ["Συμμετέχων 7: 15", "Συμμετέχων 8: 0"]);
}

#[test]
fn a_number_in_a_canvas_groups_name_is_no_student() {
    let entries =
        [("team_101_4104_88415_main.c", worth(100)), ("team_102_4105_88416_main.c", worth(50))];
    let (desk, _) = graded(&entries, &CANVAS.replace(",101,", ",4106,"), "");
    assert_eq!(imported(&desk, "canvas", "double (7)"), ["Lin, Ada: 100", "Tan, Bo: 50"]);

    // Here 101 is a student too.
    let (desk, _) = graded(&entries, CANVAS, "");
    assert!(imported(&desk, "canvas", "double (7)").iter().all(|row| !row.starts_with("Roy")));
}

#[test]
fn an_anonymous_canvas_download_gets_one_sentence_and_no_missing_students() {
    let (desk, ran) = graded(&[("anon_Ab3dE_88415_main.c", worth(100))], CANVAS, "");
    let ran = ran.exits(0).says("this download is anonymous").says("turn anonymous grading off");
    assert_eq!(ran.stdout.matches("note:").count(), 1, "{}", ran.stdout);
    assert_marks(&desk, &[("Ab3dE", "100")]);
}

#[test]
fn typed_text_and_links_are_held_and_not_imported() {
    let typed = || b"<p>It is at example.edu/ada</p>".to_vec();
    let entries = [
        ("linada_4104_text.html", typed()),
        ("tanbo_LATE_4105_link.html", typed()),
        ("roycy_101_88415_main.c", worth(75)),
    ];
    let (desk, _) = graded(&entries, CANVAS, "");
    assert_marks(&desk, &[("linada-4104", "held"), ("tanbo-4105", "held"), ("roycy-101", "75")]);
    assert_eq!(imported(&desk, "canvas", "double (7)"), ["Roy, Cy: 75"]);
    enter(&desk, "linada-4104", "override", "90");
    desk.run("regrade out").exits(0);
    assert_eq!(imported(&desk, "canvas", "double (7)"), ["Lin, Ada: 90", "Roy, Cy: 75"]);

    let entries = [("Ada Lin_7_assignsubmission_onlinetext/onlinetext.html", typed())];
    let (desk, _) = graded(&entries, "name\nAda Lin\n", "");
    assert_marks(&desk, &[("Ada Lin-7", "held")]);
}

#[test]
fn brightspace_keeps_the_name_however_it_joins_the_date() {
    let entries = [
        ("51007-220431 - Ada Lin- Feb 9, 2026 914 PM - main.c", worth(100)),
        ("51008-220431 - N0123456 - Bo Tan- 9 February, 2026 914 PM - main.c", worth(50)),
    ];
    let (desk, _) = graded(&entries, "name\nAda Lin\nBo Tan\n", "");
    assert_marks(&desk, &[("Ada Lin-51007", "100"), ("Bo Tan-51008", "50")]);
}

#[test]
fn feedback_for_canvas_suits_the_name_of_the_upload() {
    let entries = [("linada_4104_1_lab.zip", zipped(75)), ("tanbo_4105_2_main.c", worth(75))];
    let (desk, _) = graded(&entries, CANVAS, "");
    desk.unzip("out/feedback.zip", "returned");
    let inside = desk.unzip("returned/linada_4104_1_feedback.zip", "ada");
    assert_eq!(inside, ["feedback.html"]);
    let text = desk.read("returned/tanbo_4105_2_feedback.c");
    assert!(text.contains("75 / 100") && !text.contains('<'), "{text}");
}
