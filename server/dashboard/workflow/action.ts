// What a click sets going: a change on the server, or a download.
import { useEffect, useRef, useState } from "preact/hooks";
import { asProblem, type Problem } from "../api";

interface Action {
  busy: boolean;
  problem: Problem | undefined;
  /** `then` is dropped if the component has gone meanwhile, since the address then belongs to something else. */
  run: <T>(work: () => Promise<T>, then?: (value: T) => void) => void;
}

/** Only the latest run is heard from. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  const latest = useRef(0);
  useEffect(() => () => void latest.current++, []);
  function run<T>(work: () => Promise<T>, then?: (value: T) => void) {
    const turn = ++latest.current;
    setState({ busy: true });
    work().then(
      (value) => {
        if (turn !== latest.current) return;
        setState({ busy: false });
        then?.(value);
      },
      (error: unknown) => turn === latest.current && setState({ busy: false, problem: asProblem(error) }),
    );
  }
  return { busy: state.busy, problem: state.problem, run };
}

/** A plain link to the API could not carry the key, so a download passes through the page. */
export async function saveAs(reply: Response, name: string): Promise<Response> {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(await reply.blob());
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
  return reply;
}
