// Asks for a key once the server has refused a call for want of one.
import { useState } from "preact/hooks";
import { apiKey, keyWanted } from "../api";
import { defineWords, useWords } from "../i18n";
import { useStore } from "../store";
import { Button, Field } from "./controls";
import { Card } from "./layout";

const words = defineWords(
  { title: "This server needs a key", key: "Key", use: "Use key", kept: "It is kept in this tab only, and never goes into a link." },
  { title: "このサーバーにはキーが必要です", key: "キー", use: "キーを使う", kept: "キーはこのタブにだけ保存され、リンクには含まれません。" },
);

export function KeyEntry() {
  const say = useWords(words);
  const [text, setText] = useState("");
  if (!useStore(keyWanted)) return null;
  const use = () => {
    keyWanted.set(false);
    apiKey.set(text.trim());
  };
  return (
    <div class="key-entry">
      <Card title={say.title}>
        <div class="row fields">
          <Field label={say.key}>
            <input type="password" autocomplete="off" value={text} onInput={(event) => setText(event.currentTarget.value)}
              onKeyDown={(event) => event.key === "Enter" && use()} />
          </Field>
          <Button kind="primary" onClick={use}>{say.use}</Button>
        </div>
        <p class="muted">{say.kept}</p>
      </Card>
    </div>
  );
}
