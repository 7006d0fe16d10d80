//! A class graded in shares on several machines, then merged.

use crate::support::{Desk, adding};

fn sharded() -> Desk {
    let desk = adding();
    for student in 1..=12 {
        desk.write(
            &format!("class/s{student}/main.sh"),
            format!("read a b; echo $((a + b + {} * (a - 1)))", student % 3),
        );
    }
    (1..=3).for_each(|shard| {
        _ = desk.run(&format!("grade add class --out part{shard} --shard {shard}/3")).exits(0)
    });
    desk
}

#[test]
fn merged_shards_equal_a_single_run() {
    let desk = sharded();
    desk.run("grade add class --out single").exits(0);
    desk.run("merge part3 part1 part2 --out merged").exits(0).says("12 students");
    for file in [
        "results.json",
        "gradebook.csv",
        "report.html",
        "marks.csv",
        "feedback/s7.html",
        "sources/s7/main.sh",
    ] {
        assert!(
            desk.read(&format!("single/{file}")) == desk.read(&format!("merged/{file}")),
            "{file} differs"
        );
    }
    desk.write("merged/marks.csv", "submission,deduction\ns3,5\n");
    desk.run("merge part1 part2 part3 --out merged").says("s3: 100 -> 95 (the marks file changed)");
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let desk = sharded();
    desk.run("merge part1 part3 --out merged").exits(2).says("shards are missing: 2/3");
    desk.run("merge part1 part2 part2 part3 --out merged").exits(2).says("shard 2/3 is repeated");
    desk.run("grade add class --out half --shard 2/2").exits(0);
    desk.run("merge part1 half --out merged").exits(2).says("the number of shards");
    desk.write("class/late/main.sh", "echo 3")
        .run("grade add class --out part2 --shard 2/3")
        .exits(0);
    desk.run("merge part1 part2 part3 --out merged").exits(2).says("the submissions");
    desk.write("add/sample/1.ans", "4").run("grade add class --out part2 --shard 2/3").exits(0);
    desk.run("merge part1 part2 part3 --out merged").exits(2).says("the problem");
    assert!(!desk.path("merged").exists());
    desk.run("grade add class --out part4 --shard 4/3").exits(2).says("K from 1 to N");
}
