// Which certificate authorities this process trusts.

/** Node's own, with those of NODE_EXTRA_CA_CERTS. Set while the system's are trusted too. */
let usual: string[] | undefined;

/** Reading the system's store is slow, so call this only once a secure connection is due. */
export function trustSystemCertificates(isWanted: boolean): void {
  if (isWanted === (usual !== undefined)) return;
  const { getCACertificates, setDefaultCACertificates } = process.getBuiltinModule('node:tls');
  const own = usual ?? getCACertificates();
  setDefaultCACertificates(isWanted ? [...new Set([...own, ...getCACertificates('system')])] : own);
  usual = isWanted ? own : undefined;
}
