// Search without a server. search/search_index.js defines __index and searchWorker.

// Material 8 looks here before it fetches the index; Material 9 reads __index.
var __search = {index: Promise.resolve(__index)};

// The search is the site's only worker.
window.Worker = class extends Worker {
  constructor() {
    super(URL.createObjectURL(new Blob([`(${searchWorker})()`], {type: "text/javascript"})));
  }
};
