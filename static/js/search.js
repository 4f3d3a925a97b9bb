// Results arrive as one types. The address follows them, so that Back and Reload find them again.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful && detail.requestConfig.elt.id === "search") {
    history.replaceState(history.state, "", detail.xhr.responseURL);
  }
});
