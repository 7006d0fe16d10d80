//! Makes 9 x 9 positions, leaning towards those that chance alone would rarely give.

use super::position::{BLACK, DIAGONAL, EMPTY, Position, SIDE, STRAIGHT, WHITE, opponent};
use super::scenes::{Lie, SCENES, Scene};
use crate::model::Input;
use crate::solvers::dice::Dice;

const POINTS: usize = SIDE * SIDE;

pub fn generate(dice: &mut Dice, most_stones: usize) -> Input {
    let most = most_stones.min(POINTS);
    let colour = dice.one_of([BLACK, WHITE]);
    let mut position = match dice.below(10) {
        0 | 1 => scattered(dice, most),
        2..=4 => any_scene(dice, colour, most),
        _ => surrounded_group(dice, colour, most),
    };
    if dice.percent(4) {
        position.cells[position.chosen] = EMPTY;
    }
    // The stones furthest from the point of the position go first.
    let group = position.group();
    let mut stones = dice.shuffled(position.stones());
    stones.sort_by_key(|stone| group.iter().position(|member| member == stone).unwrap_or(POINTS));
    position.fill(stones.get(most..).unwrap_or_default(), EMPTY);
    position.input()
}

pub fn fresh_cases(dice: &mut Dice) -> Vec<(String, Input)> {
    let mut cases = Vec::new();
    let mut colour = dice.one_of([BLACK, WHITE]);
    for scene in SCENES {
        colour = opponent(colour);
        let (mut position, mut free) = staged(dice, scene.drawing, scene.lies, colour);
        let group = position.group();
        free.retain(|&point| !position.neighbours(point).any(|next| group.contains(&next)));
        let bystanders = dice.within(free.len() / 5..=free.len() / 2);
        sprinkle(dice, &mut position, free, bystanders);
        cases.push((scene.name.to_owned(), position.input()));
    }
    for (name, colour) in [("black", BLACK), ("white", WHITE)] {
        for (crowd, stones) in [("open", 20), ("busy", 40), ("crowded", 60), ("full", POINTS)] {
            let mut position = grown(dice, colour, 3 + stones / 8);
            let free = position.points_where(|cell| cell == EMPTY);
            let others = stones - (POINTS - free.len());
            sprinkle(dice, &mut position, free, others);
            cases.push((format!("colours/{name}-group-on-{crowd}-board"), position.input()));
        }
    }
    cases
}

/// A drawing laid on the board, and the points that it leaves free.
fn staged(
    dice: &mut Dice,
    drawing: &str,
    (down, across): (Lie, Lie),
    colour: char,
) -> (Position, Vec<usize>) {
    let rows: Vec<&str> = drawing.split(' ').collect();
    let mut offset = |lie, length: usize| match lie {
        Lie::Start => 0,
        Lie::Inside => dice.within(1..=(SIDE - length).saturating_sub(1)).min(SIDE - length),
        Lie::End => SIDE - length,
    };
    let corner = offset(down, rows.len()) * SIDE + offset(across, rows[0].len());
    let mut position = Position::empty(SIDE, corner);
    let (mut free, mut choices): (Vec<usize>, _) = ((0..POINTS).collect(), Vec::new());
    for (row, marks) in rows.iter().enumerate() {
        for (point, mark) in (corner + row * SIDE..).zip(marks.chars()) {
            position.cells[point] = match mark {
                'x' | 'X' => colour,
                'o' => opponent(colour),
                _ => EMPTY,
            };
            choices.extend(matches!(mark, 'X' | '?').then_some(point));
            free.retain(|&other| other != point);
        }
    }
    position.chosen = dice.pick(&choices).unwrap_or(corner);
    (position, free)
}

/// One of the named situations, turned and put anywhere.
fn any_scene(dice: &mut Dice, colour: char, most: usize) -> Position {
    let stones = |scene: &Scene| scene.drawing.matches(['x', 'X', 'o']).count();
    let fitting: Vec<&Scene> = SCENES.iter().filter(|scene| stones(scene) <= most).collect();
    let Some(scene) = dice.pick(&fitting) else { return scattered(dice, most) };
    let mut lie = || dice.one_of([Lie::Start, Lie::Inside, Lie::End]);
    let lies = (lie(), lie());
    let lies = dice.one_of([lies, scene.lies]);
    let (mut position, free) = staged(dice, scene.drawing, lies, colour);
    if dice.percent(40) {
        let others = dice.within(0..=most - stones(scene));
        sprinkle(dice, &mut position, free, others);
    }
    let (flip, mirror, transpose) = (dice.percent(50), dice.percent(50), dice.percent(50));
    let turned = position.moved(|point| {
        let (row, column) = position.place(point);
        let row = if flip { SIDE - 1 - row } else { row };
        let column = if mirror { SIDE - 1 - column } else { column };
        Some(if transpose { column * SIDE + row } else { row * SIDE + column })
    });
    turned.unwrap_or(position)
}

fn scattered(dice: &mut Dice, most: usize) -> Position {
    let mut position = Position::empty(SIDE, any_point(dice));
    let black = dice.one_of([15, 50, 50, 85]);
    for point in dice.shuffled(0..POINTS).into_iter().take(most) {
        position.cells[point] = if dice.percent(black) { BLACK } else { WHITE };
    }
    if dice.percent(75) {
        position.chosen = dice.pick(&position.stones()).unwrap_or(position.chosen);
    }
    position
}

fn surrounded_group(dice: &mut Dice, colour: char, most: usize) -> Position {
    let some = dice.within(1..=most);
    let few = dice.within(1..=some);
    let stones = dice.one_of([few, some, most]);
    let mut position = grown(dice, colour, stones);
    let liberties = dice.shuffled(position.liberties());
    let some = dice.below(liberties.len());
    let left_open = dice.one_of([0, 1, some, some, POINTS, POINTS]);
    position.fill(liberties.get(left_open..).unwrap_or_default(), opponent(colour));

    let mut free = position.points_where(|cell| cell == EMPTY);
    free.retain(|point| !liberties.contains(point));
    let room = most.saturating_sub(position.stones().len());
    let others = if dice.percent(50) { dice.within(0..=room) } else { 0 };
    if dice.percent(50) {
        let group = position.group();
        let near = |point, way| position.step(point, way).is_some_and(|at| group.contains(&at));
        free.retain(|&point| DIAGONAL.into_iter().any(|way| near(point, way)));
    }
    sprinkle(dice, &mut position, free, others);
    position
}

/// A lone group: a clump, a thin tree, or a path that is straight or winding.
fn grown(dice: &mut Dice, colour: char, stones: usize) -> Position {
    let mut position = Position::empty(SIDE, any_point(dice));
    let mut group = vec![position.chosen];
    position.fill(&group, colour);
    let (from_tip, thin) = (dice.percent(50), dice.percent(60));
    let (straight, mut way) = (dice.one_of([0, 70, 100]), dice.one_of(STRAIGHT));
    for _ in 0..stones * 20 {
        if group.len() >= stones {
            break;
        }
        let from = if from_tip { group.len() - 1 } else { dice.below(group.len()) };
        if !dice.percent(straight) {
            way = dice.one_of(STRAIGHT);
        }
        let touching =
            |at| position.neighbours(at).filter(|&n| position.cells[n] == colour).count();
        let open =
            |&point: &usize| position.cells[point] == EMPTY && (!thin || touching(point) == 1);
        match position.step(group[from], way).filter(open) {
            Some(point) => {
                position.cells[point] = colour;
                group.push(point);
            }
            None => way = dice.one_of(STRAIGHT),
        }
    }
    let any = dice.below(group.len());
    position.chosen = group[dice.one_of([0, any, group.len() - 1])];
    position
}

/// Corners and edges come up far more often than their share.
fn any_point(dice: &mut Dice) -> usize {
    let mut coordinate = || {
        let (any, inside) = (dice.below(SIDE), dice.within(1..=SIDE - 2));
        dice.one_of([0, SIDE - 1, any, inside, inside])
    };
    coordinate() * SIDE + coordinate()
}

fn sprinkle(dice: &mut Dice, position: &mut Position, free: Vec<usize>, stones: usize) {
    for point in dice.shuffled(free).into_iter().take(stones) {
        position.cells[point] = dice.one_of([BLACK, WHITE]);
    }
}
