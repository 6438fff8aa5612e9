// usage: node openfeature.js URL KEY FLAGS. Reads each [flag, default] through OpenFeature's own SDK and provider.
const { OFREPProvider } = require("@openfeature/ofrep-provider");
const { OpenFeature } = require("@openfeature/server-sdk");

async function main(baseUrl, key, flags) {
  await OpenFeature.setProviderAndWait(new OFREPProvider({ baseUrl, headers: [["Authorization", `Bearer ${key}`]] }));
  const client = OpenFeature.getClient();
  const methods = {
    number: "getNumberDetails",
    string: "getStringDetails",
    boolean: "getBooleanDetails",
    object: "getObjectDetails",
  };
  const found = [];
  for (const [flag, fallback] of JSON.parse(flags)) {
    found.push(await client[methods[typeof fallback]](flag, fallback, { targetingKey: "player-1" }));
  }
  console.log(JSON.stringify(found));
}

main(...process.argv.slice(2));
