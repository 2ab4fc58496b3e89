// The presenter on the Present page: Streamlit brings each slide, and a room may be opened.

import { mountPlayer } from "../player/mounting.js";
import { Presenter } from "../player/presenter.js";
import { Room } from "../rooms/host.js";
import { ready } from "../storage/shelf.js";
import { closeConnectionNotice } from "../ui/mounting.js";
import { sceneIds } from "./scene-ids.js";

class Stage extends Presenter {
  constructor(parent) {
    super(parent, (number) => this.host.setTriggerValue("turn", number));
    this.room = new Room(this);
    this.controls.tools.prepend(this.room.buttons);
    document.addEventListener("focusin", ({ target }) => closeConnectionNotice(target), this.life);
  }

  update(host) {
    this.host = host;
    const { data } = host;
    // Whoever comes back by the menu to an open room goes on where they were.
    if (!data.isNamed && !this.slide && this.room.isOn && this.room.kept.place)
      return host.setTriggerValue("resume", this.room.kept.place);
    const ids = sceneIds(data.lecture, data.scenes).map((id) => `${data.lecture} ${id}`);
    // An edit may have moved the scene that the class is voting on. The stage goes with it.
    const movedTo = this.room.isOn && data.number === this.slide?.number && ids.indexOf(this.slide.id) + 1;
    if (movedTo && movedTo !== data.number) return this.turn(movedTo);
    if (this.room.isOn)
      data.answers.forEach((answer, i) => answer.length && this.room.kept.polls.correct(ids[i], ...answer));
    const isNew = ids[data.number - 1] !== this.slide?.id;
    this.present({ ...data, id: ids[data.number - 1] });
    // The list of scenes would keep F and the arrows for itself.
    if (isNew && document.activeElement.closest(".st-key-presenter [role=combobox]"))
      document.activeElement.blur();
  }

  /** `place` is a lecture and the number of a scene. */
  resume(place) {
    const isThere = String(place) === String([this.slide.lecture, this.slide.number]);
    if (isThere) this.roomOpened();
    else this.host.setTriggerValue("resume", place);
  }

  destroy() {
    this.room.destroy();
    super.destroy();
  }
}

export const mount = (host) => ready.then(() => mountPlayer(host, Stage));
