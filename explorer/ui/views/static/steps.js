// Runs in a Gradio HTML component. The curves follow the slider once it has come to rest.
let resting;
element.addEventListener("fx-step", ({ detail: step }) => {
  clearTimeout(resting);
  resting = setTimeout(() => trigger("select", { step }), 250);
});
