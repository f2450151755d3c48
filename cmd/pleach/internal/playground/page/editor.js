// The page's editors, on CodeMirror.

import * as cm from "./codemirror.js";

const { Decoration, EditorState, EditorView } = cm;

// decorate colours what a regular expression finds. classOf is given each match.
function decorate(regexp, classOf) {
  const finder = new cm.MatchDecorator({ regexp, decoration: (match) => Decoration.mark({ class: classOf(match) }) });
  const create = (view) => ({
    marks: finder.createDeco(view),
    update(update) {
      this.marks = finder.updateDeco(update, this.marks);
    },
  });
  return cm.ViewPlugin.define(create, { decorations: (plugin) => plugin.marks });
}

const captures = decorate(/\$(?:\$\$)?\w+/g, () => "tok-capture");
const XPATH_CLASSES = ["tok-string", "tok-typeName", "tok-labelName", "tok-keyword", "tok-number"];
const xpath = decorate(/('[^']*'|"[^"]*")|(\b\w+:(?!:)[\w*]+)|(@[\w*-]+)|(\b(?:and|or|div|mod)\b|[\w-]+(?=\(|::))|(\b\d+\b)/g,
  (match) => XPATH_CLASSES[match.slice(1).findIndex(Boolean)]);

// By the name of a language, or of a kind of query.
const syntaxes = {
  python: [cm.pythonLanguage, cm.indentUnit.of("    ")],
  go: [cm.goLanguage, cm.indentUnit.of("\t")],
  rules: [cm.yamlLanguage, cm.indentUnit.of("  "), captures],
  xpath: [xpath, EditorView.lineWrapping],
  pattern: [captures],
};

const setMarks = cm.StateEffect.define();
// Marks move with the text until the next answer replaces them.
const marks = cm.StateField.define({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setMarks))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.outerDecorations.from(field),
});

// Editor shows one of several drafts, each of which keeps its own text, cursor and undo history.
export class Editor {
  drafts = new Map();
  name = null;

  // onEdit is called after a change to the text, and onPoint with the range that the user pointed at.
  constructor(parent, label, { onEdit, onPoint, readOnly = false }) {
    this.view = new EditorView({ parent });
    this.extensions = [
      cm.lineNumbers(), cm.history(), cm.highlightSpecialChars(), cm.bracketMatching(), cm.indentOnInput(), marks,
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, ...(readOnly ? [] : [cm.indentWithTab])]),
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => {
        const { from, to } = update.state.selection.main;
        if (update.docChanged) onEdit?.();
        else if (update.transactions.some((change) => change.isUserEvent("select") && !change.isUserEvent("select.pointer"))) onPoint?.(from, to);
      }),
      // No click comes if the pressed text is redrawn meanwhile, as a bracket is, or if a drag ends outside.
      EditorView.domEventHandlers({
        mousedown: () => addEventListener("mouseup", (event) => onPoint?.(...this.pointedAt(event)), { once: true }),
      }),
    ];
  }

  // pointedAt returns the selection, or else the character under the pointer, on whichever side of the cursor that is.
  pointedAt(event) {
    const { from, to } = this.view.state.selection.main;
    if (from < to) return [from, to];
    const line = this.view.state.doc.lineAt(from);
    const isBefore = from > line.from && (from === line.to || event.clientX < this.view.coordsAtPos(from).left);
    return isBefore ? [from - 1, from] : [from, Math.min(from + 1, line.to)];
  }

  // open shows the draft with a name, which starts as the given text.
  open(name, text, ...syntaxNames) {
    if (name === this.name) return;
    this.drafts.set(this.name, this.view.state);
    this.name = name;
    const extensions = [this.extensions, syntaxNames.map((syntax) => syntaxes[syntax])];
    this.view.setState(this.drafts.get(name) ?? EditorState.create({ doc: text, extensions }));
  }

  get text() {
    return this.view.state.doc.toString();
  }

  // Setting the text is one step for undo.
  set text(insert) {
    if (insert === this.text) return;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, annotations: cm.isolateHistory.of("full") });
  }

  lineAt(offset) {
    return this.view.state.doc.lineAt(offset).number;
  }

  // mark takes ranges, each with its start, end and className.
  mark(ranges) {
    const made = ranges.filter(({ start, end }) => start < end && end <= this.view.state.doc.length)
      .map(({ start, end, className }) => Decoration.mark({ class: className }).range(start, end));
    this.view.dispatch({ effects: setMarks.of(Decoration.set(made, true)) });
  }

  reveal(offset) {
    this.view.dispatch({ effects: EditorView.scrollIntoView(Math.min(offset, this.view.state.doc.length), { y: "nearest", yMargin: 40 }) });
  }

  // rangeOf reaches from a fault's place, whose column counts characters, to the end of its line.
  rangeOf({ line, col }) {
    const { doc } = this.view.state;
    if (line === 0) return { from: 0, to: doc.length };
    const { from, to, text } = doc.line(Math.min(line, doc.lines));
    const start = line > doc.lines ? to : from + Array.from(text).slice(0, Math.max(col - 1, 0)).join("").length;
    return { from: start === to && to > from ? to - 1 : start, to };
  }

  showFaults(faults) {
    const diagnostics = faults.map((fault) => ({ ...this.rangeOf(fault), severity: "error", message: fault.message }));
    this.view.dispatch(cm.setDiagnostics(this.view.state, diagnostics));
  }

  goTo(fault) {
    this.view.dispatch({ selection: { anchor: this.rangeOf(fault).from }, scrollIntoView: true });
    this.view.focus();
  }
}
