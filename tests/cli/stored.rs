//! What users stored with a released casegrade still opens. The fixtures are never regenerated.

use crate::support::Desk;

#[test]
fn a_problem_results_and_a_marks_file_of_format_1_are_read_whole() {
    let desk = Desk::new();
    desk.copy("tests/fixtures/format-1", ".");
    desk.run("grade add class --out marks").exits(0).says("No marks changed");
    let ana = desk.result("marks", "ana.sh");
    assert_eq!((&ana["score"], &ana["judgement"]["comment"]), (&8.5.into(), &"Indent it.".into()));
    assert_eq!(ana.get("review"), None);
    assert_eq!(desk.result("marks", "bo.sh")["score"], 5);
}
