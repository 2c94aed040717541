// Holds a CodeMirror. It sends the server the whole text at each change, and takes the server's
// text and marks only once the server has had every keystroke.
export default {
  template: `<div><slot /></div>`,
  props: {
    file: String,
    text: String,
    marks: Array,
    taken: Number, // how many of the changes made here are in `text`
  },
  emits: ["typed"],
  data() {
    return { made: 0 };
  },
  mounted() {
    addEventListener("collect-typing", this.offer);
    this.settle();
  },
  updated() {
    this.settle();
  },
  activated() {
    this.settle();
  },
  unmounted() {
    removeEventListener("collect-typing", this.offer);
  },
  methods: {
    async settle() {
      await this.$nextTick();
      this.inner = getElement(this.$el.firstElementChild) ?? this.inner;
      await this.inner.editorPromise;
      if (this.made !== this.taken) return;
      this.inner.setEditorValue(this.text);
      this.inner.setDecorations(this.marks);
    },
    typed() {
      return this.inner.editor.state.doc.toString();
    },
    send() {
      this.$emit("typed", ++this.made, this.typed());
    },
    offer(event) {
      if (this.made !== this.taken) event.detail.push({ file: this.file, typed: this.typed() });
    },
  },
};
