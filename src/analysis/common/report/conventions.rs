//! The appendix on the conventions in which programs differ, and the sentences that several kinds
//! share.

use crate::analysis::common::rotation::Rotation;
use crate::document::Section;
use crate::i18n::tr;

/// Each sentence comes with whether it applies.
pub fn write_section<'a>(sentences: impl IntoIterator<Item = (bool, &'a str)>) -> Section {
    let mut section = Section::new_appendix(tr!("Conventions"));
    section.push_list(
        sentences
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, text)| text.to_owned())
            .collect(),
    );
    section
}

/// `None` if the rotation has no setting to state. `is_spss` is whether promax follows SPSS.
pub fn describe_rotation_settings(rotation: &Rotation, is_spss: bool) -> Option<String> {
    match rotation {
        Rotation::Oblimin { gamma, .. } => Some(tr!("Oblimin has gamma {gamma}.", gamma)),
        Rotation::Geomin { epsilon, .. } if rotation.is_orthogonal() => Some(tr!(
            "Geomin is orthogonal, with epsilon {epsilon}.",
            epsilon
        )),
        Rotation::Geomin { epsilon, .. } => {
            Some(tr!("Geomin is oblique, with epsilon {epsilon}.", epsilon))
        }
        Rotation::Promax { power, .. } if is_spss => Some(tr!(
            "Promax raises the varimax loadings, with rows of length 1, to the power {power}.",
            power
        )),
        Rotation::Promax { power, .. } => Some(tr!(
            "Promax raises the varimax loadings, as they are, to the power {power}.",
            power
        )),
        Rotation::Bifactor(_) => Some(
            tr!("The bifactor rotation is orthogonal, and its general factor comes first.")
                .to_owned(),
        ),
        Rotation::Bigeomin { epsilon, .. } if rotation.is_orthogonal() => Some(tr!(
            "Bi-geomin is orthogonal, with epsilon {epsilon}, and its general factor comes first.",
            epsilon
        )),
        Rotation::Bigeomin { epsilon, .. } => Some(tr!(
            "Bi-geomin is oblique, with epsilon {epsilon}. Its general factor comes first, and is \
             uncorrelated with the group factors.",
            epsilon
        )),
        Rotation::Target { .. } if rotation.is_orthogonal() => {
            Some(tr!("The target rotation is orthogonal.").to_owned())
        }
        _ => None,
    }
}

pub fn describe_normalization(rotation: &Rotation) -> &'static str {
    match rotation.get_search().normalize {
        Some(true) => tr!("The rotation uses Kaiser normalisation."),
        _ => tr!("The rotation does not use Kaiser normalisation."),
    }
}

pub fn describe_seed(seed: u64) -> String {
    tr!("Everything random follows from the seed {}.", seed)
}
