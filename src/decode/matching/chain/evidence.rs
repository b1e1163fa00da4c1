//! What speaks for and against a template that lies on the text.

use crate::message::strength::Strength;

pub struct Evidence {
    pub strength: Strength,
    pub is_anchored: bool,
    pub begins_clause: bool,
    pub ends_well: bool,
    pub ends_clause: bool,
    pub has_misfit: bool,
    pub has_leading_hole: bool,
    pub is_nested: bool,
    pub has_exact_inner: bool,
}

impl Evidence {
    /// `None` if it is no match at all.
    pub fn is_exact(&self) -> Option<bool> {
        let is_placed = self.is_anchored || self.begins_clause;
        match self.strength {
            Strength::Strong => Some(true),
            // Behind an unknown prefix a whole message can still be offered.
            Strength::Medium
                if !is_placed && !self.is_nested && !self.has_exact_inner && self.ends_well =>
            {
                Some(false)
            }
            Strength::Medium
                if !(is_placed || self.has_exact_inner)
                    || !(self.ends_well || self.ends_clause) =>
            {
                None
            }
            Strength::Medium => Some(
                !self.has_misfit
                    && (self.ends_well || self.has_exact_inner)
                    && (self.is_anchored || self.is_nested || self.has_exact_inner),
            ),
            Strength::Weak if !is_placed || !self.ends_well => None,
            Strength::Weak if self.has_exact_inner => Some(!self.has_misfit),
            Strength::Weak if !self.is_anchored || (self.has_leading_hole && self.has_misfit) => {
                None
            }
            Strength::Weak => Some(!self.has_misfit && !self.has_leading_hole),
        }
    }
}
