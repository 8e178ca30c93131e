//! Scrolling through items whose heights are known only once they have been laid out.
//!
//! A position is an item and a row in it, never a row of the whole. So only what is on screen has to
//! be laid out, and the screen stays where it is when something above it changes.

/// Things of some rows each, one below the other. There is at least one, and none is empty.
pub trait Items {
    fn count(&self) -> usize;

    fn height(&mut self, item: usize) -> usize;
}

/// One row of one item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub item: usize,
    pub row: usize,
}

impl Spot {
    pub const LAST: Spot = Spot { item: usize::MAX, row: usize::MAX };

    /// The spot `rows` further down, or up if that is negative. It stops at either end.
    fn moved(self, rows: isize, items: &mut impl Items) -> Spot {
        let mut item = self.item.min(items.count() - 1);
        let mut row = self.row.min(items.height(item) - 1).cast_signed() + rows;
        while row < 0 && item > 0 {
            item -= 1;
            row += items.height(item).cast_signed();
        }
        while row >= items.height(item).cast_signed() && item + 1 < items.count() {
            row -= items.height(item).cast_signed();
            item += 1;
        }
        Spot { item, row: row.max(0).cast_unsigned().min(items.height(item) - 1) }
    }
}

/// The rows that are on screen, and the one among them that keys act on.
#[derive(Clone, Copy, Default)]
pub struct Viewport {
    top: Spot,
    pub cursor: Spot,
    height: isize,
}

impl Viewport {
    pub fn height(&self) -> isize {
        self.height
    }

    /// Call it too whenever the items have changed.
    pub fn resize(&mut self, height: u16, items: &mut impl Items) {
        self.height = height.max(1) as isize;
        self.settle(items);
    }

    /// The cursor keeps its place on screen. At either end, where the text cannot move, the cursor does.
    pub fn scroll(&mut self, rows: isize, items: &mut impl Items) {
        self.top = self.top.moved(rows, items);
        self.cursor = self.cursor.moved(rows, items);
        self.settle(items);
    }

    /// Puts the cursor on `spot`, with `lead` rows on screen above it.
    pub fn jump(&mut self, spot: Spot, lead: isize, items: &mut impl Items) {
        self.cursor = spot;
        self.top = spot.moved(-lead, items);
        self.settle(items);
    }

    /// Puts the cursor on `spot`, and scrolls only if that is off screen.
    pub fn visit(&mut self, spot: Spot, items: &mut impl Items) {
        let spot = spot.moved(0, items);
        if (self.top..=self.bottom(items)).contains(&spot) {
            self.cursor = spot;
        } else {
            self.jump(spot, self.height / 3, items);
        }
    }

    /// Scrolls to show as much of the cursor's item as it can without losing the cursor.
    pub fn reveal_item(&mut self, items: &mut impl Items) {
        let end = Spot { item: self.cursor.item, row: usize::MAX };
        self.top = self.top.max(end.moved(1 - self.height, items)).min(self.cursor);
        self.settle(items);
    }

    /// Scrolls to the end, and takes the cursor along only as far as it must.
    pub fn show_end(&mut self, items: &mut impl Items) {
        self.top = Spot::LAST;
        self.settle(items);
    }

    pub fn is_at_end(&self, items: &mut impl Items) -> bool {
        self.bottom(items) == Spot::LAST.moved(0, items)
    }

    pub fn is_cursor_at_end(&self, items: &mut impl Items) -> bool {
        self.cursor == Spot::LAST.moved(0, items)
    }

    /// The rows on screen, from the top.
    pub fn spots(&self, items: &mut impl Items) -> Vec<Spot> {
        let mut spots: Vec<Spot> = Vec::new();
        let mut spot = self.top;
        while spots.len() < self.height.cast_unsigned() && spots.last() != Some(&spot) {
            spots.push(spot);
            spot = spot.moved(1, items);
        }
        spots
    }

    fn bottom(&self, items: &mut impl Items) -> Spot {
        self.top.moved(self.height - 1, items)
    }

    /// Leaves no room unused below the last row, and keeps the cursor on screen.
    fn settle(&mut self, items: &mut impl Items) {
        let bottom = self.bottom(items);
        self.top = bottom.moved(1 - self.height, items);
        self.cursor = self.cursor.moved(0, items).clamp(self.top, bottom);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Items of given heights, which remember the ones that were laid out.
    struct Heights(Vec<usize>, Vec<usize>);

    impl Items for Heights {
        fn count(&self) -> usize {
            self.0.len()
        }

        fn height(&mut self, item: usize) -> usize {
            self.1.push(item);
            self.0[item]
        }
    }

    #[test]
    fn scrolling_takes_the_cursor_over_every_row_and_keeps_the_screen_full() {
        let (mut items, mut viewport) = (Heights(vec![2, 1, 3], Vec::new()), Viewport::default());
        viewport.resize(3, &mut items);
        let mut visited = Vec::new();
        for _ in 0..7 {
            visited.push((viewport.cursor.item, viewport.cursor.row));
            assert_eq!(viewport.spots(&mut items).len(), 3);
            viewport.scroll(1, &mut items);
        }
        assert_eq!(visited, [(0, 0), (0, 1), (1, 0), (2, 0), (2, 1), (2, 2), (2, 2)]);
        assert!(viewport.is_at_end(&mut items));
    }

    #[test]
    fn a_jump_lays_out_only_what_it_shows() {
        let (mut items, mut viewport) = (Heights(vec![2; 100_000], Vec::new()), Viewport::default());
        viewport.resize(10, &mut items);
        items.1.clear();
        viewport.jump(Spot { item: 50_000, row: 1 }, 3, &mut items);
        assert!(items.1.iter().all(|item| (49_999..50_005).contains(item)));
    }
}
