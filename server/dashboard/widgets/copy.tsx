// Buttons that copy the view as a link or as a command.
import { useState } from "preact/hooks";
import { asCurl, type Call } from "../api";
import { getRoute, link, type Params } from "../router";
import { defineWords, useWords } from "../i18n";
import { Button } from "./controls";

const words = defineWords(
  { link: "Copy link", curl: "Copy as curl", copied: "Copied" },
  { link: "リンクをコピー", curl: "curl としてコピー", copied: "コピーしました" },
);

function CopyButton({ label, text }: { label: string; text: () => string }) {
  const say = useWords(words);
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      prompt(label, text());
    }
  }
  return <Button onClick={() => void copy()}><span aria-live="polite">{copied ? say.copied : label}</span></Button>;
}

/** `share` gives what the link must hold besides the address. */
export function CopyLink({ share }: { share: (() => Params) | undefined }) {
  const text = () => new URL(link(getRoute().view, { ...getRoute().params, ...share?.() }), location.href).href;
  return <CopyButton label={useWords(words).link} text={text} />;
}

export function CopyAsCurl({ call }: { call: Call }) {
  return <CopyButton label={useWords(words).curl} text={() => asCurl(call)} />;
}
