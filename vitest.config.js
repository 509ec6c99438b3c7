// The tests run against what is built in dist/, so they need none of vite.config.ts.
export default {
  test: { testTimeout: 900_000, hookTimeout: 120_000, maxConcurrency: 2, reporters: ["verbose"] },
};
