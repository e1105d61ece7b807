//! Detects columns that are not answers: row indexes, survey metadata, personal data, consent and
//! attention checks.

use super::columns::{ColumnProfile, Exclusion};
use super::names::ColumnName;
use crate::data::Value;
use crate::data::likert_scales::is_among;

/// Headers, without spaces or punctuation, that only a service writes. The lines are those of
/// Qualtrics; SurveyMonkey and the Google and Microsoft forms; LimeSurvey; Prolific; MTurk; and
/// KoboToolbox, SoSci Survey and others.
const SERVICE_HEADERS: &str = "startdate|enddate|durationinseconds|recordeddate|externalreference|externaldatareference|\
    distributionchannel|userlanguage|responsetype|responseset|locationaccuracy|\
    collectorid|datecreated|datemodified|timestamp|carimbodedatahora|marcatemporal|horodateur|zeitstempel|starttime|\
    completiontime|lastmodifiedtime|horadeinicio|horadeconclusao|horadefinalizacion|\
    submitdate|datesubmitted|lastpage|startlanguage|datestamp|refurl|referrerurl|interviewtime|datestarted|datelastaction|\
    submissionid|startedat|completedat|reviewedat|archivedat|completioncode|totalapprovals|sessionid|\
    hitid|hittypeid|creationtime|maxassignments|requesterannotation|numberofsimilarhits|assignmentid|assignmentstatus|\
    accepttime|submittime|autoapprovaltime|approvaltime|rejectiontime|requesterfeedback|worktimeinseconds|\
    submissiontime|validationstatus|submittedby|deviceid|questnnr|lastdata|maxpage|missrel|mailsent|networkid";
/// Headers that are metadata only beside those above: elsewhere `status` or `seed` may be a
/// variable.
const AMBIGUOUS_HEADERS: &str = "status|progress|finished|duration|seed|token|totaltime|timetaken|totalpoints|quizfeedback|\
    title|description|keywords|reward|expiration|approve|reject|start|end|today|version|tags|notes|mode|ref|started|\
    missing|complete|browser|operatingsystem|resolution|useragent|customdata1|custom1|score|pontuacao|name|nome|nombre";
const PERSONAL_HEADERS: &str = "ip|ipaddr|ipaddress|enderecoip|firstname|lastname|fullname|surname|yourname|username|\
    nomecompleto|sobrenome|apellido|apellidos|vorname|nachname|prenom|recipientfirstname|recipientlastname|phone|\
    phonenumber|telephone|telefone|telefono|celular|whatsapp|address|endereco|zip|zipcode|postcode|postalcode|cep|cpf|ssn|\
    mrn|dob|birthdate|dateofbirth|datadenascimento|locationlatitude|locationlongitude|prolificpid|prolificid|workerid|mturkid";
const INDEX_HEADERS: &str =
    "index|level0|rownames|rowname|row|rowid|rownumber|obs|x|n|no|nr|num|column1|1";

/// Whether the headers are those of a survey service's export.
pub fn is_service_export(names: &[ColumnName]) -> bool {
    names.iter().filter(|name| is_service_header(name)).count() >= 2
}

fn is_service_header(name: &ColumnName) -> bool {
    let header = name.header.as_str();
    let words = name.words.as_str();
    let prefixes = [
        "redcap ",
        "q recaptcha",
        "q relevantid",
        "q ballotbox",
        "q duplicate",
        "group time ",
        "question time ",
        "grouptime",
    ];
    let suffixes = [
        " first click",
        " last click",
        " page submit",
        " click count",
        " timestamp",
        "approvalrate",
    ];
    is_among(&name.joined, SERVICE_HEADERS)
        || prefixes.iter().any(|prefix| words.starts_with(prefix))
        || suffixes.iter().any(|suffix| words.ends_with(suffix))
        || ["_DO_", "InSeconds"]
            .iter()
            .any(|part| header.contains(part))
        || header.ends_with("_DO")
        || ["Points - ", "Feedback - ", "TIME_", "TIME0"]
            .iter()
            .any(|prefix| header.starts_with(prefix))
        || ["filter_$", "_merge"].contains(&header)
}

/// Returns the reason to exclude a column, if its name or values show that it is not an answer.
pub fn find_exclusion(profile: &ColumnProfile, is_export: bool) -> Option<Exclusion> {
    let name = &profile.column_name;
    let scale = profile.cells.infer_rating_scale();
    // An item may be called `status`, `progress` or `phone` too.
    let is_rating =
        scale.is_some_and(|scale| scale.low >= 1.0) && (4..=11).contains(&profile.distinct_count);
    let is_form_status = name.words.ends_with(" complete") && profile.distinct_count <= 3;
    let is_question_time = name.header.ends_with("Time") && scale.is_none();
    let is_personal = is_among(&name.joined, PERSONAL_HEADERS)
        && scale.is_none()
        && profile.distinct_count > 2
        && (name.joined != "cep" || profile.distinct_count > 20)
        && (name.joined.starts_with("location")
            || profile.cells.count_cells(Value::is_fraction) == 0)
        || profile
            .cells
            .iter_entries()
            .filter_map(|(value, _)| value.as_text())
            .take(50)
            .any(is_address);
    if is_personal {
        Some(Exclusion::Personal)
    } else if is_row_index(profile) {
        Some(Exclusion::RowIndex)
    } else if is_service_header(name)
        || is_form_status
        || is_export
            && (is_among(&name.joined, AMBIGUOUS_HEADERS) && !is_rating || is_question_time)
    {
        Some(Exclusion::Bookkeeping)
    } else if is_consent(profile) {
        Some(Exclusion::Consent)
    } else if is_attention_check(name) || name.has_word("imc") && scale.is_some() {
        Some(Exclusion::AttentionCheck)
    } else if ["_TEXT", "[other]", "[comment]"]
        .iter()
        .any(|suffix| name.header.ends_with(suffix))
        && !profile.text_counts.is_empty()
        || name.words.split(' ').count() <= 3
            && name.has_word("date|datetime|fecha|datum")
            && scale.is_none()
    {
        Some(Exclusion::FreeText)
    } else {
        None
    }
}

/// An item about attention, such as "I have trouble paying attention", has no instruction with a
/// purpose.
fn is_attention_check(name: &ColumnName) -> bool {
    const NAMES: &str = "attention check|attentioncheck|attn check|att \
                         check|attncheck|attcheck|paying attention please";
    const INSTRUCTIONS: &str = "select|choose|click|mark |tick \
                                |selecione|marque|assinale|seleccione|cochez|wahlen|kreuzen";
    const PURPOSES: &str = "you are paying attention|you re paying attention|you are reading|you \
                            re reading|quality control|esta prestando atenc|esta lendo|esta \
                            leyendo|vous etes attenti|sie aufmerksam";
    name.contains_phrase(NAMES)
        || name.contains_phrase(INSTRUCTIONS) && name.contains_phrase(PURPOSES)
}

/// Whether integers identify something: by a name such as `Sample Number`, or as long codes of
/// one length.
pub fn holds_identifiers(profile: &ColumnProfile) -> bool {
    const UNITS: &str = "sample|specimen|case|record|subject|participant|respondent|patient|student|household|school|\
        district|county|site|plot|serial|questionnaire|interview|interviewer|account|customer|order|batch";
    const MIN_CODE_DIGITS: usize = 10;
    let name = &profile.column_name;
    let cells = profile.cells;
    let is_named = match name.words.split_once(' ') {
        Some((unit, suffix)) => is_among(unit, UNITS) && is_among(suffix, "number|num|no|nr|code"),
        None => ["number", "num", "code"].iter().any(|suffix| {
            name.words
                .strip_suffix(suffix)
                .is_some_and(|unit| unit.len() == 1 || is_among(unit, UNITS))
        }),
    };
    let has_long_codes = || {
        let values = (0..cells.len().min(1000))
            .map(|row| cells.get(row))
            .filter(|value| !value.is_missing());
        let mut lengths = values.map(|value| value.to_string().len());
        lengths
            .next()
            .is_some_and(|first| first >= MIN_CODE_DIGITS && lengths.all(|length| length == first))
    };
    profile.distinct_count > 12
        && profile.text_counts.is_empty()
        && (is_named || has_long_codes())
        && cells.count_cells(|value| value.is_text() || value.is_fraction()) == 0
}

/// Whether text is an e-mail or IP address.
fn is_address(text: &str) -> bool {
    let is_email = |word: &str| {
        word.split_once('@')
            .is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
    };
    text.split(' ').any(is_email) || text.parse::<std::net::IpAddr>().is_ok()
}

/// Whether the header is one that pandas, R, readr or Stata gives to row numbers or row names.
pub fn is_index_header(name: &ColumnName) -> bool {
    is_pandas_index(name) || is_among(&name.joined, INDEX_HEADERS)
}

fn is_pandas_index(name: &ColumnName) -> bool {
    name.header.starts_with("__index_level_") || name.words.starts_with("unnamed 0")
}

fn is_row_index(profile: &ColumnProfile) -> bool {
    let cells = profile.cells;
    let name = &profile.column_name;
    // Filtering, sorting or stacking a data frame leaves gaps and repeats in its index.
    let is_numbering =
        || cells.count_cells(|value| value.is_fraction() || value.as_number().is_none()) == 0;
    let is_unique = profile.distinct_count == cells.len() && cells.len() > 10;
    let is_generic = is_among(&name.joined, "x|n|1");
    if is_pandas_index(name) {
        return profile.text_counts.is_empty() || !is_unique;
    }
    is_index_header(name) && is_numbering() && (profile.is_ascending() || is_unique && !is_generic)
}

/// A consent item has two or three answers, of which nearly everyone gives the same.
fn is_consent(profile: &ColumnProfile) -> bool {
    const PHRASES: &str = "consent|tcle|einwillig|einverstand|agree to participate|agree to take \
                           part|willing to participate|wish to participate|i have read|years of \
                           age or older|18 years or older|at least 18|aceito participar|aceita \
                           participar|concordo em participar|concorda em participar|acepto \
                           participar|acepta participar";
    profile.distinct_count <= 3
        && profile.column_name.contains_phrase(PHRASES)
        && profile
            .find_mode()
            .is_none_or(|(_, count)| 4 * count >= 3 * profile.answer_count)
}
