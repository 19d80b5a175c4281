// What the server offers, and its limits.

import { call } from "./api.js";
import { showError } from "./messages.js";

export const info = await call("info").catch((error) => {
  showError(error.message);
  addEventListener("serverisback", () => location.reload());
  throw error;
});

export const { limits } = info;
