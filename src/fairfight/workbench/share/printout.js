// A page in a frame that runs no scripts, and a button that prints only that page.
export default {
  template: `
    <div class="printout">
      <iframe ref="frame" title="The page to print" sandbox="allow-same-origin allow-modals" :srcdoc="page"></iframe>
      <div class="handover-buttons">
        <slot></slot>
        <q-btn unelevated color="primary" icon="print" label="Print" @click="$refs.frame.contentWindow.print()" />
      </div>
    </div>`,
  props: { page: String },
};
