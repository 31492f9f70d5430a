//! Random expressions of the right kind, over the names that a draft has declared.
//!
//! Each comes in its own brackets. Only leaves are multiplied together, so that none can overflow. `here` is
//! a board cell that the move has bound, if there is one.

use super::board::Board;
use super::dice::Dice;
use super::draft::Draft;

impl Draft {
    /// A number, which in some positions may have no value.
    pub fn any_number(&self, dice: &mut Dice, depth: usize, here: Option<&str>) -> String {
        if depth == 0 {
            return match &self.board {
                Some(board) if self.numbers.is_empty() || dice.chance(50) => self.board_number(dice, board, here),
                _ if self.numbers.is_empty() => format!("(if {} then 1 else 2)", dice.pick(&self.facts)),
                _ => dice.pick(&self.numbers),
            };
        }
        let [a, b] = [depth - 1, 0].map(|depth| self.any_number(dice, depth, here));
        let small = dice.roll(1..=3);
        match dice.below(12) {
            0 => format!("({a} + {b})"),
            1 => format!("({a} - {b})"),
            2 => format!("({} * {b})", self.any_number(dice, 0, here)),
            3 => format!("({small} / {b})"),
            4 => format!("({a} % {b})"),
            5 => format!("(({a} - {small}) {} 2)", dice.pick(&["/", "%"])),
            6 => format!("{}({a}, {b})", dice.pick(&["min", "max"])),
            7 => format!("abs({a} - {small})"),
            8 => format!("(if {} then {a} else {small})", self.condition(dice, depth - 1, here)),
            9 => format!("(-{a} + {small})"),
            10 => format!("sum([{a}, {b}, {small}])"),
            _ => a,
        }
    }

    fn board_number(&self, dice: &mut Dice, board: &Board, here: Option<&str>) -> String {
        let content = dice.pick(&self.contents);
        let cells = self.any_cells(dice, board, here);
        match dice.below(8) {
            0 | 1 => format!("count({content})"),
            2 => format!("count({content}, {cells})"),
            3 => format!("count(each != {content} for each in {cells})"),
            4 => format!("{}(each.index for each in {cells} if each == {content})", dice.pick(&["min", "max", "sum"])),
            5 if board.is_grid => format!("sum(each.row + each.col for each in cells if each == {content})"),
            6 | 7 if self.has_family => format!("({} + 0)", self.any_cell(dice, board, here)),
            _ => format!("count({content}, {cells})"),
        }
    }

    /// A cell of the board, or a place that may be off it.
    fn any_cell(&self, dice: &mut Dice, board: &Board, here: Option<&str>) -> String {
        let cell =
            here.filter(|_| dice.chance(60)).map_or_else(|| format!("cells[{}]", dice.below(board.len())), Into::into);
        if board.directions.is_empty() || dice.chance(75) {
            return cell;
        }
        format!("({cell} {} {})", dice.pick(&["+", "-", "+ 2 *"]), dice.pick(board.directions))
    }

    /// A list of different board cells.
    pub fn any_cells(&self, dice: &mut Dice, board: &Board, here: Option<&str>) -> String {
        let cell = here.map_or_else(|| format!("cells[{}]", dice.below(board.len())), Into::into);
        match dice.below(7) {
            0 => format!("neighbors({cell})"),
            1 if board.is_grid => format!("{}({cell})", dice.pick(&["row", "col"])),
            2 if !board.directions.is_empty() => format!("([{cell}] + ray({cell}, {}))", dice.pick(board.directions)),
            3 => format!("cells[0..{}]", dice.roll(1..=board.len() - 1)),
            4 => "[other for other in cells if other.index % 2 == 0]".into(),
            _ => {
                let count = dice.roll(2..=4);
                board.list(&dice.distinct(count, board.len()))
            }
        }
    }

    pub fn condition(&self, dice: &mut Dice, depth: usize, here: Option<&str>) -> String {
        if depth > 0 && dice.chance(50) {
            let [a, b] = [(); 2].map(|()| self.condition(dice, depth - 1, here));
            return match dice.below(5) {
                0 => format!("({a} and {b})"),
                1 => format!("(not {a})"),
                2 => format!("({a} {} {b})", dice.pick(&["==", "!="])),
                _ => format!("({a} or {b})"),
            };
        }
        match &self.board {
            _ if dice.chance(20) => format!("({})", dice.pick(&self.facts)),
            Some(board) if dice.chance(50) => self.board_condition(dice, board, here),
            _ => {
                let (number, small) = (self.any_number(dice, depth, here), dice.below(4));
                match dice.below(6) {
                    0 => format!("(0 <= {number} <= {small})"),
                    1 => format!("({number} {} [{small}, 4, 5])", dice.pick(&["in", "not in"])),
                    2 => format!("({number} {} {})", dice.pick(&["<=", "!=", ">="]), self.any_number(dice, 0, here)),
                    _ => format!("({number} {} {small})", dice.pick(&["==", "!=", "!=", "<", "<=", ">", ">="])),
                }
            }
        }
    }

    fn board_condition(&self, dice: &mut Dice, board: &Board, here: Option<&str>) -> String {
        let (cell, content) = (self.any_cell(dice, board, here), dice.pick(&self.contents));
        let (cells, equals) = (self.any_cells(dice, board, here), dice.pick(&["==", "!="]));
        match dice.below(8) {
            0 => format!("({cell} {equals} {})", self.any_cell(dice, board, here)),
            1 if self.contents.len() > 1 => format!("({cell} {equals} piece)"),
            2 => format!("{}(each {equals} {content} for each in {cells})", dice.pick(&["any", "all"])),
            3 => format!("({content} {} {cells})", dice.pick(&["in", "not in"])),
            4 => format!("({cell} {} {cells} or {cell} == {content})", dice.pick(&["is in", "is not in"])),
            5 => format!("({cell} in [{content}, outside])"),
            6 if self.has_family => format!("({cell} {equals} tile)"),
            _ => format!("({cell} {equals} {content})"),
        }
    }
}
