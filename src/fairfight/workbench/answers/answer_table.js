// One element for a whole table: an element for each cell would make long answers slow to send.
export default {
  template: `
    <div class="answer-table" tabindex="0" role="group" :aria-label="caption || 'Table'">
      <table>
        <caption v-if="caption">{{ caption }}</caption>
        <thead v-if="header.some(Boolean)">
          <tr><th v-for="(name, at) in header" scope="col" :class="{figure: figures[at]}">{{ name }}</th></tr>
        </thead>
        <tbody>
          <tr v-for="row in rows">
            <td v-for="(cell, at) in row" :class="{figure: figures[at], prose: cell.length > 40}">{{ cell }}</td>
          </tr>
        </tbody>
      </table>
    </div>`,
  props: { caption: String, header: Array, rows: Array, figures: Array },
};
