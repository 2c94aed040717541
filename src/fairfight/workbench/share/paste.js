// A text that is copied as soon as it is shown. Some browsers allow that only on a click.
export default {
  template: `
    <div class="paste">
      <textarea ref="box" readonly aria-label="The text to paste" :value="text"></textarea>
      <div class="handover-buttons">
        <span role="status">{{ status }}</span>
        <q-btn unelevated color="primary" icon="content_copy" label="Copy" @click="copy" />
      </div>
    </div>`,
  props: { text: String },
  data: () => ({ status: "" }),
  mounted() {
    this.copy();
  },
  methods: {
    async copy(click) {
      try {
        await navigator.clipboard.writeText(this.text);
        this.status = "Copied. Paste it where you like.";
      } catch {
        this.$refs.box.select();
        this.status = click ? "The text is selected: copy it with the keyboard." : "";
      }
    },
  },
};
