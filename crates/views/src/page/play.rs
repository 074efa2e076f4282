//! A turn of a game in play.

use fairground_api::game::Worth;
use fairground_api::jobs::play::{Session, Turn};
use fairground_base::Result;
use serde::Serialize;

use crate::play;

#[derive(Serialize)]
pub struct Page {
    news: String,
    question: Option<Question>,
    score: String,
}

#[derive(Serialize)]
struct Question {
    player: String,
    variables: String,
    options: Vec<String>,
    worth: String,
}

/// `worth` is that of the question's options.
pub fn page(turn: Turn, worth: Result<Worth>, session: &Session) -> Page {
    let question = turn.question.map(|asked| Question {
        player: asked.player,
        variables: play::variables(&asked.variables),
        options: asked.options,
        worth: play::worth(worth),
    });
    Page { news: play::news(&turn.news), question, score: play::score(session) }
}
