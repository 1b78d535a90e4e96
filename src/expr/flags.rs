//! Wrap flags: claims that an operation's true result fits its type.

use std::{fmt, ops};

/// A set of no-wrap claims. It prints as in LLVM: `<nuw><nsw>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WrapFlags(u8);

impl WrapFlags {
    /// No claim.
    pub const NONE: WrapFlags = WrapFlags(0);
    /// No unsigned wrap.
    pub const NUW: WrapFlags = WrapFlags(1);
    /// No signed wrap.
    pub const NSW: WrapFlags = WrapFlags(2);
    /// A recurrence never comes round to its start again.
    pub const NW: WrapFlags = WrapFlags(4);
    /// A recurrence stays in the unsigned range, with its step read as signed.
    pub const NUSW: WrapFlags = WrapFlags(8);
    /// A recurrence stays in the signed range, with its step read as signed.
    pub const NSSW: WrapFlags = WrapFlags(16);

    pub(super) const NAMES: [(&str, WrapFlags); 5] = [
        ("<nuw>", WrapFlags::NUW),
        ("<nsw>", WrapFlags::NSW),
        ("<nw>", WrapFlags::NW),
        ("<nusw>", WrapFlags::NUSW),
        ("<nssw>", WrapFlags::NSSW),
    ];

    /// Whether every flag of `other` is set.
    pub fn contains(self, other: WrapFlags) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether no flag is set.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl ops::BitOr for WrapFlags {
    type Output = WrapFlags;
    fn bitor(self, other: WrapFlags) -> WrapFlags {
        WrapFlags(self.0 | other.0)
    }
}

impl ops::BitOrAssign for WrapFlags {
    fn bitor_assign(&mut self, other: WrapFlags) {
        self.0 |= other.0;
    }
}

impl fmt::Display for WrapFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        WrapFlags::NAMES
            .iter()
            .filter(|entry| self.contains(entry.1))
            .try_for_each(|entry| f.write_str(entry.0))
    }
}
