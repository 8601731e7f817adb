export const says = (verdict, ...reasons) => ({ text: JSON.stringify({ verdict, reasons }) });

export const DRAFT = {
  text: JSON.stringify({
    plan: 'Write one file.',
    tasks: [
      { id: 'x', title: 'The file', prompt: 'Write x.txt', acceptanceCriteria: ['x.txt exists'] },
    ],
  }),
};

/** A round of consensus planning in which all agree. */
export const APPROVED = [DRAFT, says('APPROVE'), says('APPROVE')];
