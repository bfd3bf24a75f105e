import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ago } from "../../text.ts";

/** The time now, drawn again every so many milliseconds. */
export function useClock(every: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), every);
    return () => clearInterval(timer);
  }, [every]);
  return Date.now();
}

export function Ago({ time }: { time: number }): VNode {
  useClock(30_000);
  const date = new Date(time);
  return (
    <time dateTime={date.toISOString()} title={date.toString()}>
      {ago(time)}
    </time>
  );
}
