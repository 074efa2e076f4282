// A beeper's sound: one short tone each time that it starts, which spares a classroom's nerves.

import { html } from "../dom.js";
import { NOTICED } from "./rig.js";

const [HERTZ, SECONDS, VOLUME] = [1760, 0.5, 0.05];

/**
 * @param {import("../types.js").Machine} machine
 * @param {import("./clock.js").Clock} clock
 * @param {AbortSignal} signal
 * @returns {import("./page.js").Instrument}
 */
export function sound({ items }, clock, signal) {
  const wanted = html("input", {
    type: "checkbox",
    checked: localStorage.getItem("sound") !== "off",
  });
  wanted.onchange = () => localStorage.setItem("sound", wanted.checked ? "on" : "off");
  /** @type {AudioContext | undefined} */
  let audio;
  let wasSounding = false;
  signal.addEventListener("abort", () => audio?.close());

  function beep() {
    audio ??= new AudioContext();
    const tone = new OscillatorNode(audio, { type: "square", frequency: HERTZ });
    tone.connect(new GainNode(audio, { gain: VOLUME })).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + SECONDS);
  }

  return {
    element: html("label", { class: "check" }, wanted, "Sound"),
    update({ panel }) {
      const isSounding = items.some(
        ({ kind, name }) => kind === "beeper" && (panel[name] ?? 0) > NOTICED,
      );
      const mayPlay =
        wanted.checked && !clock.isAutomatic && navigator.userActivation.hasBeenActive;
      if (isSounding && !wasSounding && mayPlay) beep();
      wasSounding = isSounding;
    },
  };
}
