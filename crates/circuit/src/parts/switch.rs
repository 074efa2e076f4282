//! A toggle switch, and a coin slot, which is a switch that a coin closes. They do not bounce
//! unless they are given a `bounce` time.

use super::button::fit_contacts;
use super::{Design, Pins};
use crate::circuit::ControlKind;

pub const SWITCH: Design = Design {
    name: "SWITCH",
    pins: Pins::Poles,
    fit: |fitting| fit_contacts(fitting, ControlKind::Switch, 0.0),
};

pub const COIN_SLOT: Design = Design {
    name: "COIN_SLOT",
    pins: Pins::Fixed("a b"),
    fit: |fitting| fit_contacts(fitting, ControlKind::Coin, 0.0),
};
