// As the page goes, keeps in the browser whatever was typed and is not in the draft.
// When it is next opened, hands that to the server.
export default {
  template: `<div hidden />`,
  props: { draft: String, refused: Array },
  emits: ["recover"],
  data() {
    return { name: `fairfight-typing-${this.draft}`, recovering: [] };
  },
  mounted() {
    addEventListener("pagehide", this.keep);
    this.recovering = this.take();
    if (this.recovering.length) this.$emit("recover", this.recovering);
  },
  methods: {
    take() {
      const kept = JSON.parse(localStorage.getItem(this.name) ?? "[]");
      localStorage.removeItem(this.name);
      return kept;
    },
    keep() {
      const typing = [...this.take(), ...this.recovering, ...this.refused];
      dispatchEvent(new CustomEvent("collect-typing", { detail: typing }));
      if (typing.length) localStorage.setItem(this.name, JSON.stringify(typing));
    },
    recovered() {
      this.recovering = [];
    },
  },
};
