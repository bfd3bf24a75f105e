import { tell, tellFault } from "../shell/toast.tsx";

export function copy(text: string, told: string): void {
  navigator.clipboard.writeText(text).then(() => tell({ text: told }), tellFault);
}
