// Who answers the pages' requests. A page without a server sets this before it loads `main.js`.

export const backend = {
  /** @type {(route: string, options: RequestInit) => Promise<Response>} */
  send: (route, options) => fetch(`/api/${route}`, options),
  /** Whether its user can change the project's files. Others are shown only what is for players. */
  isForAuthors: true,
};
