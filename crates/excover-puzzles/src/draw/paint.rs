//! The colours of tiles. They are among a terminal's 256, so that a terminal and a picture agree, and black text can be
//! read on each.

/// A colour for a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Paint(u8);

/// Neighbours in this list differ clearly.
const PALETTE: [u8; 18] = [203, 75, 221, 77, 177, 215, 80, 211, 149, 105, 180, 36, 153, 168, 229, 109, 172, 225];

impl Paint {
    /// How many colours [`nth`](Self::nth) gives before it repeats.
    pub const COUNT: usize = PALETTE.len();
    /// Nearly white: an empty cell.
    pub const LIGHT: Self = Self(255);
    /// Grey: a dark square of a chessboard.
    pub const DARK: Self = Self(250);
    /// Red.
    pub const RED: Self = Self::nth(0);
    /// Blue.
    pub const BLUE: Self = Self::nth(1);
    /// Yellow.
    pub const YELLOW: Self = Self::nth(2);
    /// Green.
    pub const GREEN: Self = Self::nth(3);
    /// Purple.
    pub const PURPLE: Self = Self::nth(4);
    /// Orange.
    pub const ORANGE: Self = Self::nth(5);

    /// One of a series of bright colours.
    pub const fn nth(index: usize) -> Self {
        Self(PALETTE[index % Self::COUNT])
    }

    /// The colour's number among a terminal's 256.
    pub(super) fn code(self) -> u8 {
        self.0
    }

    /// The colour as `#rrggbb`, at this share of its brightness.
    pub(super) fn hex(self, brightness: f32) -> String {
        format!("#{:06x}", self.rgb(brightness))
    }

    /// The same as `0xRRGGBB`.
    pub(super) fn rgb(self, brightness: f32) -> u32 {
        // A terminal has a cube of six levels of red, green and blue from 16 on, and greys from 232 on.
        let levels = match self.0 {
            grey @ 232.. => [8 + 10 * (grey - 232); 3],
            code => [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((code - 16) / unit % 6)]),
        };
        let [red, green, blue] = levels.map(|level| (f32::from(level) * brightness) as u8);
        u32::from_be_bytes([0, red, green, blue])
    }
}
