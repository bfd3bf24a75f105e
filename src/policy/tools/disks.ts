// Tools that format or partition. They are blocked on a disk, and ask on an image file.
import { isDisk } from "../places.ts";
import { ask, blocked } from "../verdict.ts";
import { anOperand, type Rule, type Table, table, type Test } from "./rule.ts";

const WIPES = blocked("wipes a disk");
const WORKS_ON_DISKS = ask("works on disks");

function wipesIf(test: Test): Rule {
  return {
    verdict: WORKS_ON_DISKS,
    follow({ args, paths, cwd, report }) {
      if (test(args) && args.words.some((word) => isDisk(paths.real(word, cwd())))) report(WIPES);
    },
  };
}

export const DISKS: Table = table({
  "mkfs newfs mke2fs mkdosfs mkntfs mkswap blkdiscard nwipe scrub pvcreate": wipesIf(() => true),
  wipefs: wipesIf((args) => args.has("-a --all -o --offset") && !args.has("-n --no-act")),
  sgdisk: wipesIf((args) => args.has("-Z --zap-all -z --zap -o --clear -d --delete")),
  "fdisk sfdisk gdisk": wipesIf((args) => !args.has("-l --list -d --dump -J --json -s -V --verify")),
  parted: wipesIf(anOperand(/^(mklabel|mktable|rm)\b/)),
  badblocks: wipesIf((args) => args.has("-w")),
  hdparm: wipesIf((args) => args.options.some((option) => /^--(security-erase|trim-sector)/.test(option))),
  nvme: wipesIf(anOperand(/^(format|sanitize)$/)),
  cryptsetup: wipesIf(anOperand(/^(luksFormat|luksErase|erase)$/)),
  diskutil: {
    cases: [
      [
        anOperand(/^(erase(Disk|Volume)|(zero|random|partition)Disk|secureErase|reformat|deleteContainer)$/i),
        WIPES,
      ],
    ],
    verdict: WORKS_ON_DISKS,
  },
});
