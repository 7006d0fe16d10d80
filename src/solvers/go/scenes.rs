//! The situations that a set of Go cases must hold.
//!
//! In a drawing, spaces part the rows. `x` is a stone of the chosen colour and `X` one that may be
//! the chosen stone; `o` is the other colour; `.` is empty and `?` is an empty point that is chosen.

/// Where a drawing lies along one side of the board.
#[derive(Clone, Copy)]
pub enum Lie {
    Start,
    Inside,
    End,
}

pub struct Scene {
    pub name: &'static str,
    /// Down the board, then across it.
    pub lies: (Lie, Lie),
    pub drawing: &'static str,
}

const fn scene(name: &'static str, lies: (Lie, Lie), drawing: &'static str) -> Scene {
    Scene { name, lies, drawing }
}

const TOP_LEFT: (Lie, Lie) = (Lie::Start, Lie::Start);
const TOP: (Lie, Lie) = (Lie::Start, Lie::Inside);
const TOP_RIGHT: (Lie, Lie) = (Lie::Start, Lie::End);
const LEFT: (Lie, Lie) = (Lie::Inside, Lie::Start);
const MIDDLE: (Lie, Lie) = (Lie::Inside, Lie::Inside);
const RIGHT: (Lie, Lie) = (Lie::Inside, Lie::End);
const BOTTOM_LEFT: (Lie, Lie) = (Lie::End, Lie::Start);
const BOTTOM: (Lie, Lie) = (Lie::End, Lie::Inside);
const BOTTOM_RIGHT: (Lie, Lie) = (Lie::End, Lie::End);

pub const SCENES: &[Scene] = &[
    scene("corners/stone-top-left", TOP_LEFT, "X"),
    scene("corners/stone-top-right", TOP_RIGHT, "X"),
    scene("corners/stone-bottom-left", BOTTOM_LEFT, "X"),
    scene("corners/stone-bottom-right", BOTTOM_RIGHT, "X"),
    scene("corners/group-through-top-left", TOP_LEFT, "xxX x.. x.."),
    scene("corners/group-through-top-right", TOP_RIGHT, "xxx ..x ..X"),
    scene("corners/group-through-bottom-left", BOTTOM_LEFT, "X.. x.. xxx"),
    scene("corners/group-through-bottom-right", BOTTOM_RIGHT, "..x ..x Xxx"),
    scene("corners/liberty-top-left", TOP_LEFT, ".X Xx"),
    scene("corners/liberty-top-right", TOP_RIGHT, "X. xX"),
    scene("corners/liberty-bottom-left", BOTTOM_LEFT, "Xx .X"),
    scene("corners/liberty-bottom-right", BOTTOM_RIGHT, "xX X."),
    scene("edges/group-reaches-top", TOP, "xxx .x. .X."),
    scene("edges/group-reaches-bottom", BOTTOM, ".X. .x. xxx"),
    scene("edges/group-reaches-left", LEFT, "x.. xxX x.."),
    scene("edges/group-reaches-right", RIGHT, "..x Xxx ..x"),
    scene("edges/liberties-on-top", TOP, ".. XX"),
    scene("edges/liberties-on-bottom", BOTTOM, "XX .."),
    scene("edges/liberties-on-left", LEFT, ".X .X"),
    scene("edges/liberties-on-right", RIGHT, "X. X."),
    scene("edges/no-wrap-from-right", LEFT, "x........ x.......X x.......X .......oX ........."),
    scene("edges/no-wrap-from-left", LEFT, "......... Xo....... X.......x X.......x ........x"),
    scene("edges/no-wrap-from-top", TOP, "XX .. .. .. .. .. .. .. x."),
    scene("edges/no-wrap-from-bottom", TOP, ".x .. .. .. .. .. .. .. XX"),
    scene("diagonals/friends-do-not-join", MIDDLE, "x.x .X. x.x"),
    scene("diagonals/empty-points-are-no-liberties", MIDDLE, ".o. oXo ..."),
    scene("diagonals/crosscut", MIDDLE, "Xo ox"),
    scene("diagonals/staircase-joins", MIDDLE, "Xx.. .xx. ..xx ...X"),
    scene("liberties/lone-stone-has-four", MIDDLE, "X"),
    scene("liberties/shared-by-two-stones", MIDDLE, "XX X."),
    scene("liberties/shared-by-three-stones", MIDDLE, "X.X XXX"),
    scene("liberties/shared-with-a-friendly-group", MIDDLE, "X.x X.x"),
    scene("liberties/only-one", MIDDLE, ".oo. oXx. .oo."),
    scene("liberties/none-beyond-an-enemy", MIDDLE, ".o.. oXox .o.."),
    scene("liberties/whole-row", LEFT, "XXXXXXXXX"),
    scene("liberties/whole-column", TOP, "X X X X X X X X X"),
    scene("rings/one-eye", MIDDLE, "XXX X.X XXX"),
    scene("rings/two-eyes", MIDDLE, "XXXXX X.X.X XXXXX"),
    scene("rings/enemy-inside", MIDDLE, "XXX XoX XXX"),
    scene("rings/friend-inside", MIDDLE, "XXXXX X...X X.x.X X...X XXXXX"),
    scene("rings/only-liberty-is-the-eye", MIDDLE, ".ooo. oXXXo oX.Xo oXXXo .ooo."),
    scene("rings/solid-block", MIDDLE, "xxx xXx xxx"),
    scene(
        "rings/round-the-border",
        TOP_LEFT,
        "XXXXXXXXX X.......X X.......X X.......X X.......X X.......X X.......X X.......X XXXXXXXXX",
    ),
    scene("no-liberties/stone-in-the-middle", MIDDLE, ".o. oXo .o."),
    scene("no-liberties/stone-in-a-corner", BOTTOM_RIGHT, ".o oX"),
    scene("no-liberties/group-on-an-edge", TOP, "oXXXo .oXo. ..o.."),
    scene(
        "large/spiral",
        TOP_LEFT,
        "Xxxxxxxxx ........x xxxxxxx.x x.....x.x x.xxx.x.x x.x...x.x x.xxxxx.x x.......x xxxxxxxxx",
    ),
    scene(
        "large/snake-between-enemies",
        TOP_LEFT,
        "xxxxxxxxx oooo.ooox xxxxxxxxx xoooooo.o xxxxxxxxx o.oooooox xxxxxxxxx xooo.oooo xxxxxxxxX",
    ),
    scene(
        "large/comb-with-many-liberties",
        TOP_LEFT,
        ".X..X..X. .X..X..X. .X..X..X. .X..X..X. .XXXXXXX. .X..X..X. .X..X..X. .X..X..X. .X..X..X.",
    ),
    scene(
        "large/whole-board",
        TOP_LEFT,
        "XXXXXXXXX XXXXXXXXX XXXXXXXXX XXXXXXXXX XXXXXXXXX XXXXXXXXX XXXXXXXXX XXXXXXXXX XXXXXXXXX",
    ),
    scene("empty-point/in-the-open", MIDDLE, "... .?. ..."),
    scene("empty-point/inside-a-ring", MIDDLE, "xxx x?x xxx"),
    scene("empty-point/in-a-corner", BOTTOM_LEFT, "x. ?o"),
];
