//! How well each term of a query tells texts apart.

use super::document::Document;
use super::hits::TermHit;
use super::term::{Likeness, Term};
use super::weights;

/// A term's inverse frequency, times its weight.
#[derive(Clone, Copy)]
pub struct Rarity {
    /// Of the word itself.
    pub same: f64,
    /// Of the word together with all that is like it. A rare word must not lend its weight to a
    /// common one that means the same.
    pub alike: f64,
}

impl Rarity {
    /// What a hit of this likeness is worth.
    pub fn worth(self, likeness: Likeness) -> f64 {
        if likeness == Likeness::Same { self.same } else { self.alike * likeness.weight() }
    }
}

/// It is high for a thing that few of all the texts have, and always above 0.
pub fn inverse_frequency(having: usize, texts: usize) -> f64 {
    (1.0 + (texts.saturating_sub(having) as f64 + 0.5) / (having as f64 + 0.5)).ln()
}

/// The rarity of each term among the documents, going by all but their commands and output.
pub fn among_documents(terms: &[Term], documents: &[Document], hits: &[Vec<TermHit>]) -> Vec<Rarity> {
    let in_each = documents.iter().zip(hits).map(|(document, hits)| {
        hits.iter().filter(move |hit| !document.passages[hit.passage()].kind.is_from_a_shell())
    });
    among(terms, in_each, documents.len())
}

/// The rarity of each term among the passages of all the documents.
pub fn among_passages(terms: &[Term], documents: &[Document], hits: &[Vec<TermHit>]) -> Vec<Rarity> {
    let in_each = || hits.iter().flat_map(|hits| hits.chunk_by(TermHit::shares_a_passage));
    let bytes: usize = documents.iter().map(|document| document.reply_bytes + document.other_bytes).sum();
    among(terms, in_each(), bytes / weights::BYTES_PER_PASSAGE + in_each().count())
}

/// `in_each` has the hits of each text that has any.
fn among<'h, H>(terms: &[Term], in_each: impl Iterator<Item = H>, texts: usize) -> Vec<Rarity>
where
    H: IntoIterator<Item = &'h TermHit>,
{
    let (mut with_same, mut with_alike) = (vec![0; terms.len()], vec![0; terms.len()]);
    let mut closest: Vec<Option<Likeness>> = vec![None; terms.len()];
    for hits in in_each {
        for hit in hits {
            let known = closest[hit.term()].unwrap_or(hit.likeness);
            closest[hit.term()] = Some(known.min(hit.likeness));
        }
        for (term, closest) in closest.iter_mut().map(Option::take).enumerate() {
            with_same[term] += usize::from(closest == Some(Likeness::Same));
            with_alike[term] += usize::from(closest.is_some());
        }
    }
    let rarity = |(index, term): (usize, &Term)| Rarity {
        same: term.weight * inverse_frequency(with_same[index], texts),
        alike: term.weight * inverse_frequency(with_alike[index], texts),
    };
    terms.iter().enumerate().map(rarity).collect()
}
