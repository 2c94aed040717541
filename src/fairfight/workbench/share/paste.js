// A text that is copied as soon as it is shown. Some browsers allow that only on a click.
export default {
  template: `
    <div class="paste">
      <q-btn-toggle v-if="places.length > 1" v-model="place" :options="places" no-caps unelevated spread
                    role="group" aria-label="Where it is going" @update:model-value="copy" />
      <textarea ref="box" readonly aria-label="The text to paste" :value="text"></textarea>
      <div class="handover-buttons">
        <span role="status">{{ status }}</span>
        <q-btn unelevated color="primary" icon="content_copy" label="Copy" @click="copy" />
      </div>
    </div>`,
  props: { texts: Object },
  data: ({ texts }) => ({ status: "", place: Object.keys(texts)[0] }),
  computed: {
    places: ({ texts }) => Object.keys(texts).map((place) => ({ label: place, value: place })),
    text: ({ texts, place }) => texts[place],
  },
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
