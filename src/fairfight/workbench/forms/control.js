// One labelled value. The server says what it holds, but never rewrites what is being typed.
const PAUSE = 300; // milliseconds without a key before the typing is sent
const REPEAT = 120; // between the steps of an arrow key that is held down

export default {
  template: `
    <div :class="['control', 'control-' + layout, 'takes-' + widget, { 'is-default': isDefault && !typing, 'is-changed': changed, 'is-refused': cause }]">
      <div class="control-body" @keydown="retrace">
        <div v-if="caption" class="control-words">
          <label :for="id + '-box'" class="control-caption">
            {{ caption }}
            <q-tooltip v-if="about && layout === 'stat'" :delay="400" anchor="top middle" self="bottom middle">{{ about }}</q-tooltip>
          </label>
          <button v-if="otherForm" type="button" class="control-aside" :aria-label="label + ': ' + otherForm" @click="$emit('reshape')">
            <q-icon name="tune" /><q-tooltip>{{ otherForm }}</q-tooltip>
          </button>
          <button v-if="reset" type="button" class="control-reset" :aria-label="label + ': reset'" @click="send('')">
            <q-icon name="undo" />{{ reset }}
          </button>
          <div v-if="about" :id="id + '-about'" class="control-about">{{ about }}</div>
        </div>
        <input v-if="widget === 'switch'" v-bind="shared" type="checkbox" role="switch" class="control-switch"
          :checked="typed === 'true'" @change="send(String($event.target.checked))">
        <div v-else-if="widget === 'ticks'" v-bind="shared" role="group" class="control-ticks">
          <label v-for="[value, words] in options" :key="value">
            <input type="checkbox" :value="value" v-model="typed" @change="send(ticked)">{{ words }}
          </label>
        </div>
        <select v-else-if="widget === 'menu'" v-bind="shared" ref="box" class="control-box" v-model="typed" @change="send(typed)">
          <option v-for="[value, words] in options" :key="value" :value="value">{{ words }}</option>
        </select>
        <textarea v-else-if="widget === 'prose' || widget === 'script'" v-bind="shared" ref="box" class="control-box" :value="typed"
          :rows="Math.max(2, typed.split('\\n').length)" :spellcheck="widget === 'prose'" @input="type" @blur="leave" />
        <div v-else class="control-box">
          <button v-if="steps" type="button" tabindex="-1" :aria-label="label + ': less'" @click="step(-1)">−</button>
          <input v-bind="shared" ref="box" :value="typed" :placeholder="placeholder" :readonly="fixed" autocomplete="off" autocapitalize="off"
            spellcheck="false" :style="{ '--letters': (typed || placeholder || '').length }" @input="type" @blur="leave" @keydown="press"
            @focus="steps && $event.target.select()">
          <button v-if="steps" type="button" tabindex="-1" :aria-label="label + ': more'" @click="step(1)">+</button>
          <button v-if="options.length" type="button" :aria-label="label + ': suggestions'">
            <q-icon name="expand_more" />
            <q-menu auto-close><q-list dense>
              <q-item v-for="[value, words] in options" :key="value" clickable @click="send(value)">
                <q-item-section>{{ words }}</q-item-section>
              </q-item>
            </q-list></q-menu>
          </button>
        </div>
      </div>
      <div v-if="cause" :id="id + '-cause'" class="cause" role="alert"><b v-if="layout === 'stat'">{{ caption }}: </b>{{ cause }}</div>
    </div>`,
  props: {
    id: String,
    place: Object, // where in the scenario its value goes
    layout: String,
    widget: String,
    label: String,
    caption: String,
    about: String,
    text: { type: [String, Array], default: "" },
    placeholder: String,
    options: { type: Array, default: () => [] },
    cause: String,
    reset: String,
    otherForm: String,
    steps: Boolean,
    fixed: Boolean,
    waits: Boolean, // it is sent only when the user has finished, as a name is
    focused: Boolean, // it takes the focus when it appears
    isDefault: Boolean,
    changed: Boolean,
    echo: Boolean, // the text is the answer to this control's own entry
    answers: Number,
  },
  emits: ["enter", "step", "reshape"],
  data() {
    return { typed: this.text, typing: false, unsent: false, unanswered: false, behind: false, timer: null, stepped: 0 };
  },
  computed: {
    shared() {
      const notes = [this.caption && this.about && "-about", this.cause && "-cause"];
      return {
        id: this.id + "-box",
        "aria-label": this.label,
        "aria-invalid": Boolean(this.cause),
        "aria-describedby": notes.filter(Boolean).map((note) => this.id + note).join(" ") || null,
      };
    },
    ticked() {
      return this.options.map(([value]) => value).filter((value) => this.typed.includes(value));
    },
    shown() {
      return JSON.stringify([this.text, this.answers]);
    },
  },
  watch: {
    answers() {
      this.unanswered = false;
    },
    shown() {
      this.behind = this.typing && this.echo;
      if (!this.behind) this.restore();
    },
  },
  mounted() {
    addEventListener("collect-typing", this.offer);
    // A menu that closes in this same update gives the focus back to its button.
    if (this.focused) setTimeout(this.takeFocus);
  },
  unmounted() {
    removeEventListener("collect-typing", this.offer);
    clearTimeout(this.timer);
  },
  methods: {
    takeFocus() {
      this.$refs.box?.focus();
      this.$refs.box?.select();
      this.$el.scrollIntoView({ block: "center" });
    },
    restore() {
      clearTimeout(this.timer);
      this.typed = this.text;
      this.typing = this.unsent = this.behind = false;
    },
    type(event) {
      clearTimeout(this.timer);
      this.typed = event.target.value;
      this.typing = this.unsent = true;
      // An empty box is most often about to be filled.
      if (!this.waits && this.typed.trim()) this.timer = setTimeout(this.flush, PAUSE);
    },
    flush() {
      clearTimeout(this.timer);
      if (this.unsent) this.$emit("enter", this.typed);
      this.unanswered ||= this.unsent;
      this.unsent = this.behind = false;
    },
    offer(event) {
      if ((this.unsent || this.unanswered) && this.typed.trim()) event.detail.push({ ...this.place, typed: this.typed });
    },
    leave() {
      if (this.behind && !this.unsent) this.restore();
      this.flush();
      this.typing = false;
    },
    send(value) {
      this.restore();
      if (value !== "" || this.widget === "menu") this.typed = value;
      this.$emit("enter", value);
    },
    step(by) {
      this.leave();
      this.$emit("step", by);
    },
    // With no typing for the browser to undo, its keys undo and redo changes to the scenario.
    retrace(event) {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      if ((key === "z" || key === "y") && !this.typing && event.target.matches("input, textarea")) {
        event.preventDefault();
        emitEvent("retrace", key === "y" || event.shiftKey);
      }
    },
    press(event) {
      const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Enter") this.leave();
      if (event.key === "Escape") {
        this.restore();
        if (this.cause) this.$emit("enter", null);
      }
      if (by && this.steps) {
        event.preventDefault();
        if (event.repeat && event.timeStamp - this.stepped < REPEAT) return;
        this.stepped = event.timeStamp;
        this.step(by);
      }
    },
  },
};
